package monitors

import (
	"strings"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// access says where an endpoint's credentials are. A source without a name is unset:
// Go clients store an empty selector in every endpoint, so its presence means nothing.
type access struct {
	bearer, header, username, password Source
	ca, cert, key                      Source
	// scheme is the first word of the Authorization header.
	scheme string
	tls    monitoringv1.TLSConfig
}

func accessOf(e endpoint) access {
	authorization := ptr.Deref(e.Authorization, monitoringv1.SafeAuthorization{})
	basic := ptr.Deref(e.BasicAuth, monitoringv1.BasicAuth{})
	tls := ptr.Deref(e.TLSConfig, monitoringv1.TLSConfig{})
	return access{
		bearer: inSecret(e.BearerTokenSecret), header: inSecret(authorization.Credentials),
		username: inSecret(&basic.Username), password: inSecret(&basic.Password),
		ca: inEither(tls.CA), cert: inEither(tls.Cert), key: inSecret(tls.KeySecret),
		scheme: strings.TrimSpace(authorization.Type), tls: tls,
	}
}

func inSecret(selector *corev1.SecretKeySelector) Source {
	if selector == nil {
		return Source{}
	}
	return Source{Kind: "Secret", Name: selector.Name, Key: selector.Key}
}

func inEither(selector monitoringv1.SecretOrConfigMap) Source {
	if secret := inSecret(selector.Secret); secret.Name != "" || selector.ConfigMap == nil {
		return secret
	}
	return Source{Kind: "ConfigMap", Name: selector.ConfigMap.Name, Key: selector.ConfigMap.Key}
}

// checkSupported refuses the ways to reach a target that Usher does not offer.
func checkSupported(e endpoint) error {
	switch {
	case e.BearerTokenFile != "":
		return Unusable("bearerTokenFile would read a file of the aggregator: use authorization.credentials")
	case e.TLSConfig != nil && e.TLSConfig.TLSFilesConfig != monitoringv1.TLSFilesConfig{}:
		return Unusable("caFile, certFile and keyFile would read files of the aggregator: use ca, cert and keySecret")
	case len(e.OAuth2) > 0:
		return Unusable("oauth2 is not supported: use authorization or basicAuth")
	case ptr.Deref(e.ProxyURL, "") != "":
		return Unusable("proxyUrl is not supported")
	}
	return nil
}

// check refuses the combinations that Prometheus would refuse.
func (a access) check() error {
	bearer, header := a.bearer.Name != "", a.header.Name != ""
	basic := a.username.Name != "" || a.password.Name != ""
	// Prometheus compares the scheme in lower case. EqualFold would differ from that for a few letters.
	scheme := strings.ToLower(a.scheme)
	switch {
	case bearer && header || basic && (bearer || header):
		return Unusable("give only one of bearerTokenSecret, authorization and basicAuth")
	case scheme == "basic":
		return Unusable("authorization.type cannot be Basic: use basicAuth")
	case (a.cert.Name != "") != (a.key.Name != ""):
		return Unusable("tlsConfig.cert and tlsConfig.keySecret need each other")
	}
	return nil
}
