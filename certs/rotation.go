package certs

import (
	"crypto/x509"
	"slices"
	"time"
)

// rotation decides what the self-signed Secret should hold. It replaces a CA in three steps, so that every API server
// trusts every replica throughout. First both CAs are trusted, then the new CA signs the serving certificate, and then
// the old CA is dropped. The steps are at least overlap apart.
type rotation struct {
	host    string
	overlap time.Duration
}

// advance takes the next step, if one is due. It returns a complete keyring and the name of the step, which is empty if
// it took none. published is how long every webhook has been known to trust the signer of ring.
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
	// A certificate that no client accepts is replaced at once, because waiting would protect nothing.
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
