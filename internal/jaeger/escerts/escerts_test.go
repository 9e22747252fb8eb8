package escerts_test

import (
	"crypto/tls"
	"crypto/x509"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/jaeger/escerts"
)

func TestEveryCertificateChainsToTheAuthorityUnderItsExpectedName(t *testing.T) {
	g := NewWithT(t)
	authority, err := escerts.NewAuthority()
	g.Expect(err).NotTo(HaveOccurred())
	client, err := escerts.Client(authority)
	g.Expect(err).NotTo(HaveOccurred())
	nodes, err := escerts.Nodes(authority, "search", "tracing")
	g.Expect(err).NotTo(HaveOccurred())
	roots := x509.NewCertPool()
	g.Expect(roots.AppendCertsFromPEM(client["ca"])).To(BeTrue())

	for name, tc := range map[string]struct {
		cert, key []byte
		host      string
	}{
		"user.jaeger":   {client["cert"], client["key"], ""},
		"system.admin":  {nodes["admin-cert"], nodes["admin-key"], ""},
		"logging-es":    {nodes["logging-es.crt"], nodes["logging-es.key"], "search.tracing.svc.cluster.local"},
		"elasticsearch": {nodes["elasticsearch.crt"], nodes["elasticsearch.key"], "search-cluster.tracing.svc"},
	} {
		pair, err := tls.X509KeyPair(tc.cert, tc.key)
		g.Expect(err).NotTo(HaveOccurred(), name)
		g.Expect(pair.Leaf.Subject.String()).To(Equal("CN=" + name + ",OU=OpenShift,O=Logging"))
		g.Expect(pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: tc.host})).To(HaveLen(1), name)
	}
}

func TestABrokenAuthorityIsAnError(t *testing.T) {
	NewWithT(t).Expect(escerts.Client(escerts.Secret{"ca": []byte("x")})).Error().To(MatchError(ContainSubstring("ca-key")))
}
