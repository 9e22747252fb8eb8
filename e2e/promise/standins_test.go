package promise

import (
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const (
	samplingPath = "/sampling.json"
	strategies   = `{"default_strategy": {"type": "probabilistic", "param": 1}}`
)

// standIns are the servers and files that a Jaeger needs in order to start.
type standIns struct {
	// url answers what Jaeger asks of Elasticsearch while it starts, and serves sampling strategies.
	url string
	// closed refuses connections. Jaeger starts without Kafka, remote storage or a collector to send to.
	closed string
	// dir holds the files that fileFor names.
	dir string
}

// newStandIns takes a loopback address on which nothing listens.
func newStandIns(t *testing.T, unused string) *standIns {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(answerAsSearch))
	t.Cleanup(server.Close)
	s := &standIns{url: server.URL, closed: net.JoinHostPort(unused, "19999"), dir: t.TempDir()}
	certificate, key := keyPair(t)
	for name, content := range map[string]string{
		"tls.crt": certificate, "tls.key": key, "text": "word", "sampling.json": strategies,
		"krb5.conf": "[libdefaults]\ndefault_realm = EXAMPLE.COM\n", "keytab": keytab(),
		"ui.json": "{}", "ui.js": "function UIConfig() { return {}; }", "assets/index.html": `<base href="/" />`,
	} {
		NewWithT(t).Expect(writeFile(filepath.Join(s.dir, name), content)).To(Succeed())
	}
	return s
}

// fileFor names the stand-in for the file at a key of the configuration. It is empty for a key that holds no path.
func fileFor(at, name string) string {
	for _, kind := range [][2]string{
		{"ca_file", "tls.crt"},
		{".cert_file", "tls.crt"},
		{".key_file", "tls.key"},
		{".keytab_file", "keytab"},
		{".kerberos.config_file", "krb5.conf"},
		{".ui.config_file", "ui" + strings.ToLower(path.Ext(name))},
		{".ui.assets_path", "assets"},
		{".remote_sampling.file.path", "sampling.json"},
		{"_file", "text"},
		{"file_path", "text"},
	} {
		if strings.HasSuffix(at, kind[0]) {
			return kind[1]
		}
	}
	return ""
}

func answerAsSearch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Elastic-Product", "Elasticsearch")
	answer := `{"acknowledged": true}`
	switch r.URL.Path {
	case "/":
		answer = `{"version": {"number": "7.17.0"}}`
	case "/_nodes/http":
		answer = fmt.Sprintf(`{"nodes": {"a": {"http": {"publish_address": %q}}}}`, r.Host)
	case samplingPath:
		answer = strategies
	}
	_, _ = io.WriteString(w, answer)
}

// keyPair returns, as PEM, the certificate and key that Go's test servers use.
func keyPair(t *testing.T) (certificate, key string) {
	t.Helper()
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	private, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	encode := func(kind string, content []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}))
	}
	return encode("CERTIFICATE", server.Certificate().Raw), encode("PRIVATE KEY", private)
}

// keytab returns a keytab of version 2 with no keys. An entry of length 0 ends the list.
func keytab() string {
	return string(binary.BigEndian.AppendUint32([]byte{5, 2}, 0))
}
