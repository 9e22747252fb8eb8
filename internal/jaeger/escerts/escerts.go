// Package escerts issues the certificates that OpenShift's Elasticsearch operator expects.
// The subjects are fixed by that cluster's security configuration, which grants roles by name.
package escerts

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

const (
	// lifetime is long because nothing renews these certificates.
	lifetime = 10 * 365 * 24 * time.Hour
	keyBits  = 2048
)

// Secret is the data of a Kubernetes Secret.
type Secret = map[string][]byte

// NewAuthority makes a CA. Its certificate is under the key ca, and its private key under ca-key.
func NewAuthority() (Secret, error) {
	template := newTemplate("openshift-cluster-logging-signer")
	template.IsCA, template.KeyUsage, template.ExtKeyUsage = true, x509.KeyUsageCertSign|x509.KeyUsageCRLSign, nil
	cert, key, err := sign(template, nil)
	if err != nil {
		return nil, err
	}
	return Secret{"ca": cert, "ca-key": key}, nil
}

// Client issues Jaeger's own certificate.
func Client(authority Secret) (Secret, error) {
	cert, key, err := sign(newTemplate("user.jaeger"), authority)
	if err != nil {
		return nil, err
	}
	return Secret{"ca": authority["ca"], "cert": cert, "key": key}, nil
}

// Nodes issues the certificates for the cluster's transport port, HTTP port and administrator.
func Nodes(authority Secret, cluster, namespace string) (Secret, error) {
	hosts := []string{"localhost"}
	for _, service := range []string{cluster, cluster + "-cluster"} {
		hosts = append(hosts, service, service+"."+namespace+".svc", service+"."+namespace+".svc.cluster.local")
	}
	names, err := nodeNames(hosts)
	if err != nil {
		return nil, err
	}
	transport, web := newTemplate("elasticsearch"), newTemplate("logging-es")
	transport.ExtraExtensions = []pkix.Extension{names}
	web.DNSNames, web.IPAddresses = hosts, []net.IP{net.IPv4(127, 0, 0, 1)}

	secret := Secret{"admin-ca": authority["ca"]}
	for keys, template := range map[[2]string]*x509.Certificate{
		{"elasticsearch.crt", "elasticsearch.key"}: transport,
		{"logging-es.crt", "logging-es.key"}:       web,
		{"admin-cert", "admin-key"}:                newTemplate("system.admin"),
	} {
		if secret[keys[0]], secret[keys[1]], err = sign(template, authority); err != nil {
			return nil, err
		}
	}
	return secret, nil
}

// nodeNames builds the subject alternative names of a node's certificate. Nodes recognise each other by the registered
// ID 1.2.3.4.5.5 among those names. The extension is encoded here because crypto/x509 cannot write a registered ID.
func nodeNames(hosts []string) (pkix.Extension, error) {
	const dnsName, ipAddress, registeredID = 2, 7, 8
	names := []asn1.RawValue{
		{Class: asn1.ClassContextSpecific, Tag: ipAddress, Bytes: []byte{127, 0, 0, 1}},
		{Class: asn1.ClassContextSpecific, Tag: registeredID, Bytes: []byte{1*40 + 2, 3, 4, 5, 5}},
	}
	for _, host := range hosts {
		names = append(names, asn1.RawValue{Class: asn1.ClassContextSpecific, Tag: dnsName, Bytes: []byte(host)})
	}
	value, err := asn1.Marshal(names)
	return pkix.Extension{Id: asn1.ObjectIdentifier{2, 5, 29, 17}, Value: value}, err
}

func newTemplate(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject:               pkix.Name{Organization: []string{"Logging"}, OrganizationalUnit: []string{"OpenShift"}, CommonName: name},
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(lifetime),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageKeyEncipherment,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		BasicConstraintsValid: true,
	}
}

// sign makes a key and its certificate, both as PEM. A CA's certificate is signed by its own key, and any other by the
// authority.
func sign(template *x509.Certificate, authority Secret) (certPEM, keyPEM []byte, err error) {
	key, err := rsa.GenerateKey(rand.Reader, keyBits)
	if err != nil {
		return nil, nil, fmt.Errorf("making a key: %w", err)
	}
	issuer := tls.Certificate{Leaf: template, PrivateKey: key}
	if !template.IsCA {
		if issuer, err = tls.X509KeyPair(authority["ca"], authority["ca-key"]); err != nil {
			return nil, nil, fmt.Errorf("reading the keys ca and ca-key: %w", err)
		}
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		return nil, nil, fmt.Errorf("signing the certificate of %s: %w", template.Subject.CommonName, err)
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, nil, fmt.Errorf("encoding a key: %w", err)
	}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), nil
}
