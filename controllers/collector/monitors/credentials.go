package monitors

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"path"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/otel"
	"github.com/usher-operator/usher/internal/podspec"
)

// CredentialsDir is where the aggregator must mount Scrapes.Credentials.
const CredentialsDir = "/etc/otel-credentials"

// Source is one key of a Secret or a ConfigMap.
type Source struct {
	Kind, Namespace, Name, Key string
}

// Reader returns the value at a Source, or an Unusable error if there is none.
// It returns neither a value nor an error if it cannot know, as in the offline commands.
type Reader func(Source) ([]byte, error)

// maxSources bounds the Secrets and ConfigMaps that monitors may name, because each costs a watch even if it does not exist.
const maxSources = 500

// limited returns a Reader that refuses to read from more than maxSources objects.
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
	a := accessOf(e)
	if err := cmp.Or(checkSupported(e), a.check()); err != nil {
		return err
	}
	if file := f.add(a.bearer); file != "" {
		job.Authorization = &otel.Authorization{Type: "Bearer", File: file}
	}
	if file := f.add(a.header); file != "" {
		job.Authorization = &otel.Authorization{Type: otel.Text(cmp.Or(a.scheme, "Bearer")), File: file}
	}
	basic := otel.BasicAuth{UsernameFile: f.add(a.username), PasswordFile: f.add(a.password)}
	if basic != (otel.BasicAuth{}) {
		job.BasicAuth = &basic
	}
	job.TLS = otel.ScrapeTLS{
		CAFile: f.add(a.ca), CertFile: f.add(a.cert), KeyFile: f.add(a.key),
		ServerName: otel.Text(ptr.Deref(a.tls.ServerName, "")), InsecureSkipVerify: ptr.Deref(a.tls.InsecureSkipVerify, false),
	}
	if f.err != nil {
		return f.err
	}
	return f.checkPEM(job.TLS)
}

// add reads a key from the monitor's namespace, and returns the path at which the aggregator finds it.
// The path is empty for a source without a name.
func (f *credentialFiles) add(source Source) string {
	if source.Name == "" || f.err != nil {
		return ""
	}
	if len(validation.IsDNS1123Subdomain(source.Name)) > 0 {
		f.err = unusablef("%q is not the name of a %s", source.Name, source.Kind)
		return ""
	}
	source.Namespace = f.namespace
	// The name is a hash, because the four parts of a source can together be too long for a file name.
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
