package monitors

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/usher-operator/usher/internal/otel"
	"github.com/usher-operator/usher/internal/podspec"
)

// CredentialsDir is where the aggregator must mount Scrapes.Credentials.
const CredentialsDir = "/etc/otel-credentials"

// Source is one key of a Secret or a ConfigMap.
type Source struct {
	Kind, Namespace, Name, Key string
}

// Reader returns the value at a Source, or an Unusable if there is none.
// It returns nothing at all if it cannot know, as without a cluster.
type Reader func(Source) ([]byte, error)

// maxSources bounds the Secrets and ConfigMaps that monitors may name, because each costs a watch, found or not.
const maxSources = 500

func (read Reader) limited() Reader {
	named := map[Source]bool{}
	return func(source Source) ([]byte, error) {
		object := Source{Kind: source.Kind, Namespace: source.Namespace, Name: source.Name}
		if !named[object] && len(named) == maxSources {
			return nil, unusablef("older monitors already name %d Secrets and ConfigMaps, which is the limit", maxSources)
		}
		named[object] = true
		return read(source)
	}
}

// credentialFiles collects the files of one endpoint. After the first failure it reads no more.
type credentialFiles struct {
	namespace string
	read      Reader
	content   map[string][]byte
	err       error
}

// secure gives job the credentials that e names.
func (f *credentialFiles) secure(job *otel.ScrapeJob, e endpoint) error {
	if err := checkAccess(e); err != nil {
		return err
	}
	if file := f.add("Secret", e.BearerTokenSecret); file != "" {
		job.Authorization = &otel.Authorization{Type: "Bearer", File: file}
	}
	if file := f.add("Secret", e.Authorization.Credentials); file != "" {
		job.Authorization = &otel.Authorization{Type: otel.Text(cmp.Or(strings.TrimSpace(e.Authorization.Type), "Bearer")), File: file}
	}
	basic := otel.BasicAuth{UsernameFile: f.add("Secret", e.BasicAuth.Username), PasswordFile: f.add("Secret", e.BasicAuth.Password)}
	if basic != (otel.BasicAuth{}) {
		job.BasicAuth = &basic
	}
	job.TLS = otel.ScrapeTLS{
		CAFile: f.addEither(e.TLSConfig.CA), CertFile: f.addEither(e.TLSConfig.Cert), KeyFile: f.add("Secret", e.TLSConfig.KeySecret),
		ServerName: otel.Text(e.TLSConfig.ServerName), InsecureSkipVerify: e.TLSConfig.InsecureSkipVerify,
	}
	if f.err != nil {
		return f.err
	}
	return f.checkPEM(job.TLS)
}

func checkAccess(e endpoint) error {
	bearer, header := e.BearerTokenSecret.Name != "", e.Authorization.Credentials.Name != ""
	basic := e.BasicAuth.Username.Name != "" || e.BasicAuth.Password.Name != ""
	certificate := e.TLSConfig.Cert.Secret.Name != "" || e.TLSConfig.Cert.ConfigMap.Name != ""
	// Lowered as Prometheus does it, which is not the same as folding.
	scheme := strings.ToLower(strings.TrimSpace(e.Authorization.Type))
	switch {
	case e.BearerTokenFile != "":
		return Unusable("bearerTokenFile would read a file of the aggregator: use authorization.credentials")
	case e.TLSConfig.CAFile != "" || e.TLSConfig.CertFile != "" || e.TLSConfig.KeyFile != "":
		return Unusable("caFile, certFile and keyFile would read files of the aggregator: use ca, cert and keySecret")
	case len(e.OAuth2) > 0:
		return Unusable("oauth2 is not supported: use authorization or basicAuth")
	case e.ProxyURL != "":
		return Unusable("proxyUrl is not supported")
	case bearer && header || basic && (bearer || header):
		return Unusable("give only one of bearerTokenSecret, authorization and basicAuth")
	case scheme == "basic":
		return Unusable("authorization.type cannot be Basic: use basicAuth")
	case certificate != (e.TLSConfig.KeySecret.Name != ""):
		return Unusable("tlsConfig.cert and tlsConfig.keySecret need each other")
	}
	return nil
}

func (f *credentialFiles) addEither(from secretOrConfigMap) string {
	if from.Secret.Name != "" {
		return f.add("Secret", from.Secret)
	}
	return f.add("ConfigMap", from.ConfigMap)
}

// add returns the path at which the aggregator finds a key, or nothing for an unset selector.
func (f *credentialFiles) add(kind string, selector keySelector) string {
	if selector.Name == "" || f.err != nil {
		return ""
	}
	if len(validation.IsDNS1123Subdomain(selector.Name)) > 0 {
		f.err = unusablef("%q is not the name of a %s", selector.Name, kind)
		return ""
	}
	source := Source{Kind: kind, Namespace: f.namespace, Name: selector.Name, Key: selector.Key}
	// A hash, because the four parts together can be longer than a file name.
	name := f.namespace + "_" + podspec.Hash(source)
	f.content[name], f.err = f.read(source)
	return path.Join(CredentialsDir, name)
}

func (f *credentialFiles) checkPEM(files otel.ScrapeTLS) error {
	ca, cert, key := f.content[path.Base(files.CAFile)], f.content[path.Base(files.CertFile)], f.content[path.Base(files.KeyFile)]
	if ca != nil && !x509.NewCertPool().AppendCertsFromPEM(ca) {
		return Unusable("tlsConfig.ca holds no PEM certificate")
	}
	if cert != nil && key != nil {
		if _, err := tls.X509KeyPair(cert, key); err != nil {
			return Unusable("tlsConfig.cert and tlsConfig.keySecret are not a PEM certificate and its key")
		}
	}
	return nil
}
