package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	caCertKey = "ca.crt"
	caKeyKey  = "ca.key"

	caLifetime   = 10 * 365 * 24 * time.Hour
	leafLifetime = 90 * 24 * time.Hour
	// backdate is how long before its issue a certificate becomes valid, in case the API server's clock is behind.
	backdate = time.Hour
)

// keyring is the content of the self-signed Secret. Any part may be missing.
type keyring struct {
	// trusted lists the CAs that the API server should trust, newest first.
	trusted []*x509.Certificate
	// signer is the first of trusted, with its key.
	signer *tls.Certificate
	// leaf is the certificate that the webhook serves.
	leaf *tls.Certificate
}

// decodeKeyring leaves out whatever is damaged, so that it is issued anew.
func decodeKeyring(data map[string][]byte) keyring {
	var ring keyring
	if trusted, err := certutil.ParseCertsPEM(data[caCertKey]); err == nil {
		ring.trusted = trusted
	}
	if signer, err := tls.X509KeyPair(data[caCertKey], data[caKeyKey]); err == nil && ring.trusted != nil && signer.Leaf.IsCA {
		ring.signer = &signer
	}
	if leaf, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey]); err == nil {
		ring.leaf = &leaf
	}
	return ring
}

// encode returns the data of the Secret. The keyring must be complete.
func (r keyring) encode() (map[string][]byte, error) {
	data := map[string][]byte{}
	var err error
	if data[caCertKey], err = certutil.EncodeCertificates(r.trusted...); err != nil {
		return nil, err
	}
	if data[caKeyKey], err = keyutil.MarshalPrivateKeyToPEM(r.signer.PrivateKey); err != nil {
		return nil, err
	}
	if data[corev1.TLSCertKey], err = certutil.EncodeCertificates(r.leaf.Leaf); err != nil {
		return nil, err
	}
	if data[corev1.TLSPrivateKeyKey], err = keyutil.MarshalPrivateKeyToPEM(r.leaf.PrivateKey); err != nil {
		return nil, err
	}
	return data, nil
}

func newCA(now time.Time) (*tls.Certificate, error) {
	return issue(&x509.Certificate{
		Subject:               pkix.Name{CommonName: fmt.Sprintf("usher-ca@%d", now.Unix())},
		NotBefore:             now.Add(-backdate),
		NotAfter:              now.Add(caLifetime),
		KeyUsage:              x509.KeyUsageCertSign,
		BasicConstraintsValid: true,
		IsCA:                  true,
		MaxPathLenZero:        true,
	}, nil)
}

func newLeaf(host string, signer *tls.Certificate, now time.Time) (*tls.Certificate, error) {
	return issue(&x509.Certificate{
		Subject:     pkix.Name{CommonName: ServiceName},
		DNSNames:    []string{host},
		NotBefore:   now.Add(-backdate),
		NotAfter:    now.Add(leafLifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, signer)
}

// issue makes a key and its certificate, which signs itself if signer is nil.
func issue(template *x509.Certificate, signer *tls.Certificate) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	if signer == nil {
		signer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
