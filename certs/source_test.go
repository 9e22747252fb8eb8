package certs

import (
	"crypto/x509"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/spf13/pflag"
	clocktesting "k8s.io/utils/clock/testing"
)

// mount is a started Source and its folder.
type mount struct {
	*Source
	*WithT
	dir   string
	clock *clocktesting.FakeClock
}

func startMount(t *testing.T) *mount {
	t.Helper()
	m := &mount{WithT: NewWithT(t), dir: filepath.Join(t.TempDir(), "tls"), clock: clocktesting.NewFakeClock(start)}
	var err error
	m.Source, err = New(Options{Dir: m.dir, Clock: m.clock}, nil)
	m.Expect(err).NotTo(HaveOccurred())
	go func() { _ = m.Start(t.Context()) }()
	m.awaitIdle()
	return m
}

func (m *mount) awaitIdle() { m.Eventually(m.clock.HasWaiters, time.Minute).Should(BeTrue()) }

// write stores the named parts of ring, and lets the Source look once.
func (m *mount) write(ring keyring, names ...string) {
	data, err := ring.encode()
	m.Expect(err).NotTo(HaveOccurred())
	m.Expect(os.MkdirAll(m.dir, 0o700)).To(Succeed())
	for _, name := range names {
		m.Expect(os.WriteFile(filepath.Join(m.dir, name), data[name], 0o600)).To(Succeed())
	}
	m.clock.Step(rereadInterval)
	m.awaitIdle()
}

func (m *mount) served() *x509.Certificate {
	certificate, err := m.GetCertificate(nil)
	m.Expect(err).NotTo(HaveOccurred())
	return certificate.Leaf
}

func TestUnreadyUntilTheFilesAppear(t *testing.T) {
	m := startMount(t)
	m.Expect(m.Ready(nil)).To(MatchError(errNotLoaded))

	ring, _ := next(m, keyring{}, start, 0)
	m.write(ring, "tls.crt", "tls.key")
	m.Expect(m.Ready(nil)).To(Succeed())
	m.Expect(m.served()).To(Equal(ring.leaf.Leaf))
	m.Expect(testutil.ToFloat64(expiry)).To(BeEquivalentTo(ring.leaf.Leaf.NotAfter.Unix()))
}

func TestHalfWrittenRenewalKeepsTheOldCertificate(t *testing.T) {
	m := startMount(t)
	old, _ := next(m, keyring{}, start, 0)
	renewed, _ := next(m, keyring{}, start, 0)
	m.write(old, "tls.crt", "tls.key")

	m.write(renewed, "tls.crt")
	m.Expect(m.served()).To(Equal(old.leaf.Leaf))
	m.write(renewed, "tls.key")
	m.Expect(m.served()).To(Equal(renewed.leaf.Leaf))
}

func TestExpiredCertificateIsUnready(t *testing.T) {
	m := startMount(t)
	ring, _ := next(m, keyring{}, start.Add(-2*leafLifetime), 0)
	m.write(ring, "tls.crt", "tls.key")
	m.Expect(m.Ready(nil)).To(MatchError(ContainSubstring("expired at 2029-10-03")))
}

func TestBadFlagsNameTheFix(t *testing.T) {
	for flag, fix := range map[string]string{
		"--certs=selfsigned": `did you mean "self-signed"?`,
		"--namespace=Usher":  "use lower-case letters",
		"--ca-overlap=-1s":   "use 1s to 24h",
	} {
		var options Options
		flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
		options.BindFlags(flags)
		err := flags.Parse([]string{flag})
		if err == nil {
			_, err = New(options, nil)
		}
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(fix)), flag)
	}
}
