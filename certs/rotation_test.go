package certs

import (
	"flag"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

var (
	rules = rotation{host: "usher-webhook.usher-system.svc", overlap: 5 * time.Minute}
	start = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
)

// next advances ring by way of the Secret's encoding, as a replica would.
func next(g Gomega, ring keyring, now time.Time, published time.Duration) (keyring, string) {
	ring, step, err := rules.advance(ring, now, published)
	g.Expect(err).NotTo(HaveOccurred())
	data, err := ring.encode()
	g.Expect(err).NotTo(HaveOccurred())
	return decodeKeyring(data), step
}

func TestFirstCertificateWaitsForNothing(t *testing.T) {
	g := NewWithT(t)
	ring, _ := next(g, keyring{}, start, 0)
	g.Expect(rules.verifies(ring, ring.trusted, start)).To(BeTrue())
	g.Expect(rules.verifies(ring, ring.trusted, start.Add(-30*time.Minute))).To(BeTrue(), "for an API server whose clock is behind")

	_, step := next(g, ring, start.Add(59*24*time.Hour), time.Hour)
	g.Expect(step).To(BeEmpty())
}

func TestLeafIsRenewedUnderTheSameCA(t *testing.T) {
	g := NewWithT(t)
	first, _ := next(g, keyring{}, start, 0)
	now := start.Add(61 * 24 * time.Hour)
	renewed, _ := next(g, first, now, 0)
	g.Expect(renewed.trusted).To(Equal(first.trusted))
	g.Expect(renewed.leaf.Leaf.NotAfter).To(BeTemporally("==", now.Add(leafLifetime)))
}

func TestCAIsReplacedInThreeStepsAnOverlapApart(t *testing.T) {
	g := NewWithT(t)
	old, _ := next(g, keyring{}, start, 0)
	old.signer = nil

	both, step := next(g, old, start, time.Hour)
	g.Expect(step).To(Equal("added a CA"))
	g.Expect(both.leaf.Leaf).To(Equal(old.leaf.Leaf))

	now := start.Add(24 * time.Hour)
	_, step = next(g, both, now, rules.overlap-time.Second)
	g.Expect(step).To(BeEmpty(), "only the time since publication counts")
	moved, step := next(g, both, now, rules.overlap)
	g.Expect(step).To(Equal("moved the certificate to the new CA"))

	_, step = next(g, moved, now.Add(rules.overlap), time.Hour)
	g.Expect(step).To(BeEmpty())
	done, step := next(g, moved, now.Add(rules.overlap+time.Second), time.Hour)
	g.Expect(step).To(Equal("dropped the old CA"))
	g.Expect(done.trusted).To(Equal(both.trusted[:1]))
}

func TestNeighbouringStatesAlwaysTrustEachOther(t *testing.T) {
	NewWithT(t).Expect(flag.Set("rapid.seed", "1")).To(Succeed())
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		ring, _ := next(g, keyring{}, start, 0)
		// The CA falls due after 2,433 days, so this renews the leaf shortly before that.
		now := start.Add(2420 * 24 * time.Hour)
		ring, _ = next(g, ring, now, 0)
		for range 12 {
			now = now.Add(rapid.SampledFrom([]time.Duration{time.Second, 6 * time.Minute, 5 * 24 * time.Hour}).Draw(t, "wait"))
			previous := ring
			ring, _ = next(g, ring, now, rapid.SampledFrom([]time.Duration{0, time.Hour}).Draw(t, "published"))
			g.Expect(rules.verifies(ring, previous.trusted, now)).To(BeTrue(), "an API server that lags refuses the new leaf")
			g.Expect(rules.verifies(previous, ring.trusted, now)).To(BeTrue(), "a replica that lags is refused")
		}
	})
}

func TestDamagedSecretIsRepaired(t *testing.T) {
	for _, key := range []string{"ca.crt", "ca.key", "tls.crt", "tls.key"} {
		t.Run(key, func(t *testing.T) {
			g := NewWithT(t)
			ring, _ := next(g, keyring{}, start, 0)
			data, err := ring.encode()
			g.Expect(err).NotTo(HaveOccurred())
			data[key] = []byte("damaged")

			ring, step := next(g, decodeKeyring(data), start, 0)
			g.Expect(step).NotTo(BeEmpty())
			g.Expect(ring.signer).NotTo(BeNil())
			g.Expect(rules.verifies(ring, ring.trusted, start)).To(BeTrue())
		})
	}
}

func TestEverythingExpiredIsIssuedAtOnce(t *testing.T) {
	g := NewWithT(t)
	ring, _ := next(g, keyring{}, start, 0)
	now := start.Add(2 * caLifetime)
	ring, _ = next(g, ring, now, 0)
	g.Expect(rules.verifies(ring, ring.trusted, now)).To(BeTrue())
}
