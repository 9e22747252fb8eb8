package certs

import (
	"crypto/x509"
	"slices"
	"time"
)

// rotation decides what the self-signed Secret should hold. A CA is replaced in three steps,
// an overlap apart, so that every API server trusts every replica throughout:
// trust both CAs, move the leaf to the new one, drop the old one.
type rotation struct {
	host    string
	overlap time.Duration
}

// advance returns a complete keyring that is at most one step further than ring, and names the step, if any.
// published is how long the webhook configurations have been known to hold ring's bundle.
func (r rotation) advance(ring keyring, now time.Time, published time.Duration) (keyring, string, error) {
	var step string
	var err error
	if ring.signer == nil || due(ring.signer.Leaf, now) {
		if ring.signer, err = newCA(now); err != nil {
			return keyring{}, "", err
		}
		ring.trusted = slices.Concat([]*x509.Certificate{ring.signer.Leaf}, ring.trusted)
		step, published = "added a CA", 0
	}

	onSigner := r.verifies(ring, ring.trusted[:1], now)
	switch {
	// Nothing is gained by waiting while the leaf is refused anyway.
	case !r.verifies(ring, ring.trusted, now), onSigner && due(ring.leaf.Leaf, now):
		step = "issued a certificate"
		ring.leaf, err = newLeaf(r.host, ring.signer, now)
	case !onSigner && published >= r.overlap:
		step = "moved the certificate to the new CA"
		ring.leaf, err = newLeaf(r.host, ring.signer, now)
	case onSigner && len(ring.trusted) > 1 && now.Sub(ring.leaf.Leaf.NotBefore.Add(backdate)) > r.overlap:
		step = "dropped the old CA"
		ring.trusted = ring.trusted[:1]
	}
	return ring, step, err
}

// verifies reports whether a client that trusts roots accepts ring's leaf.
func (r rotation) verifies(ring keyring, roots []*x509.Certificate, now time.Time) bool {
	if ring.leaf == nil {
		return false
	}
	pool := x509.NewCertPool()
	for _, root := range roots {
		pool.AddCert(root)
	}
	_, err := ring.leaf.Leaf.Verify(x509.VerifyOptions{DNSName: r.host, Roots: pool, CurrentTime: now})
	return err == nil
}

// due reports whether certificate is in the last third of its life.
func due(certificate *x509.Certificate, now time.Time) bool {
	return certificate.NotAfter.Sub(now) < certificate.NotAfter.Sub(certificate.NotBefore)/3
}
