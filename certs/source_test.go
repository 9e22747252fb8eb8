package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/spf13/pflag"
	clocktesting "k8s.io/utils/clock/testing"
	watchermetrics "sigs.k8s.io/controller-runtime/pkg/certwatcher/metrics"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// mount is a Source and the folder that it reads.
type mount struct {
	*Source
	*WithT
	dir string
}

func newMount(t *testing.T) *mount {
	t.Helper()
	m := &mount{WithT: NewWithT(t), dir: filepath.Join(t.TempDir(), "tls")}
	m.SetDefaultEventuallyTimeout(time.Minute)
	var err error
	m.Source, err = New(Options{Dir: m.dir, Clock: clocktesting.NewFakeClock(start)}, nil)
	m.Expect(err).NotTo(HaveOccurred())
	return m
}

// run starts the Source, and returns once it has logged a line that contains message.
func (m *mount) run(t *testing.T, message string) {
	t.Helper()
	logs := gbytes.NewBuffer()
	ctx := log.IntoContext(t.Context(), logr.FromSlogHandler(slog.NewTextHandler(logs, nil)))
	var running sync.WaitGroup
	running.Go(func() { _ = m.Start(ctx) })
	t.Cleanup(running.Wait)
	m.Eventually(logs).Should(gbytes.Say(message))
}

// write stores the named parts of ring in a folder.
func (m *mount) write(dir string, ring keyring, names ...string) {
	data, err := ring.encode()
	m.Expect(err).NotTo(HaveOccurred())
	m.Expect(os.MkdirAll(dir, 0o700)).To(Succeed())
	for _, name := range names {
		m.Expect(os.WriteFile(filepath.Join(dir, name), data[name], 0o600)).To(Succeed())
	}
}

func (m *mount) served() (*x509.Certificate, error) {
	certificate, err := m.GetCertificate(nil)
	if err != nil {
		return nil, err
	}
	return certificate.Leaf, nil
}

func TestUnreadyUntilTheFilesAppear(t *testing.T) {
	m := newMount(t)
	m.run(t, "Waiting for a usable certificate.*no such file")
	m.Expect(m.Ready(nil)).To(MatchError(errNotLoaded))

	ring, _ := next(m, keyring{}, start, 0)
	m.write(m.dir, ring, "tls.crt", "tls.key")
	m.Eventually(m.served).Should(Equal(ring.leaf.Leaf))
	m.Expect(m.Ready(nil)).To(Succeed())
	m.Eventually(testutil.ToFloat64).WithArguments(expiry).Should(BeEquivalentTo(ring.leaf.Leaf.NotAfter.Unix()))
}

func TestHalfWrittenRenewalKeepsTheOldCertificate(t *testing.T) {
	m := newMount(t)
	old, _ := next(m, keyring{}, start, 0)
	renewed, _ := next(m, keyring{}, start, 0)
	m.write(m.dir, old, "tls.crt", "tls.key")
	m.run(t, "Serving a new certificate")

	failedReads := testutil.ToFloat64(watchermetrics.ReadCertificateErrors)
	m.write(m.dir, renewed, "tls.crt")
	m.Eventually(testutil.ToFloat64).WithArguments(watchermetrics.ReadCertificateErrors).Should(BeNumerically(">", failedReads))
	m.Expect(m.served()).To(Equal(old.leaf.Leaf))

	m.write(m.dir, renewed, "tls.key")
	m.Eventually(m.served).Should(Equal(renewed.leaf.Leaf))
}

// The kubelet writes each version of a Secret to a new folder, and then moves a symbolic link.
func TestRenewalsAreFollowedThroughASymbolicLink(t *testing.T) {
	m := newMount(t)
	var previous string
	for i := range 3 {
		ring, _ := next(m, keyring{}, start, 0)
		version := t.TempDir()
		m.write(version, ring, "tls.crt", "tls.key")
		m.Expect(os.Symlink(version, m.dir+".next")).To(Succeed())
		m.Expect(os.Rename(m.dir+".next", m.dir)).To(Succeed())
		m.Expect(os.RemoveAll(previous)).To(Succeed())
		if previous = version; i == 0 {
			m.run(t, "Serving a new certificate")
		}
		m.Eventually(m.served).Should(Equal(ring.leaf.Leaf))
	}
}

func TestRenewalsArePolledWhenTheFilesCannotBeWatched(t *testing.T) {
	m := newMount(t)
	old, _ := next(m, keyring{}, start, 0)
	renewed, _ := next(m, keyring{}, start, 0)
	m.write(m.dir, old, "tls.crt", "tls.key")
	// Removing the folder after the first read makes the watcher fail to start.
	var once sync.Once
	m.follow = newFiles(m.dir, func(ctx context.Context, pair *tls.Certificate) {
		m.serve(ctx, pair)
		once.Do(func() { _ = os.RemoveAll(m.dir) })
	}).follow
	m.run(t, "Polling the certificate")
	m.Expect(m.served()).To(Equal(old.leaf.Leaf))

	m.write(m.dir, renewed, "tls.crt", "tls.key")
	m.Eventually(m.served).Should(Equal(renewed.leaf.Leaf))
}

func TestExpiredCertificateIsUnready(t *testing.T) {
	m := newMount(t)
	ring, _ := next(m, keyring{}, start.Add(-2*leafLifetime), 0)
	m.write(m.dir, ring, "tls.crt", "tls.key")
	m.run(t, "Serving a new certificate")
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
