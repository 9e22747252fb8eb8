// Package certs supplies the webhook's serving certificate and keeps it current:
// from mounted files, or from a CA that Usher runs itself.
package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

// expiry is a vector because a vector has no sample until one is set. An alert on it therefore stays quiet while
// Usher waits for its first certificate.
var expiry = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
	Name: "usher_certificate_expiration_timestamp_seconds",
	Help: "When the certificate that the webhook serves expires, in Unix time.",
}, nil)

var errNotLoaded = errors.New("no serving certificate is loaded yet")

// Source holds the current serving certificate. It runs on every replica.
type Source struct {
	clock   clock.Clock
	follow  func(context.Context)
	current atomic.Pointer[tls.Certificate]
}

// New returns a Source that has no certificate until it is started. Only the SelfSigned mode uses config.
func New(options Options, config *rest.Config) (*Source, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	source := &Source{clock: options.Clock}
	if options.Mode != SelfSigned {
		source.follow = newFiles(options.Dir, source.serve).follow
		return source, nil
	}
	issuer, err := newIssuer(options, config, source.serve)
	if err != nil {
		return nil, err
	}
	source.follow = issuer.follow
	return source, nil
}

// Start loads the certificate and each renewal of it, until ctx ends.
func (s *Source) Start(ctx context.Context) error {
	s.follow(log.IntoContext(ctx, log.FromContext(ctx).WithName("certs")))
	return nil
}

// NeedLeaderElection returns false, because every replica answers admission requests.
func (*Source) NeedLeaderElection() bool { return false }

// GetCertificate returns the current certificate. It fits the field of the same name in tls.Config.
func (s *Source) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := s.current.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errNotLoaded
}

// Ready is a readiness check. It fails while there is no certificate, or the certificate has expired.
func (s *Source) Ready(*http.Request) error {
	certificate, err := s.GetCertificate(nil)
	if err != nil {
		return err
	}
	if end := certificate.Leaf.NotAfter; s.clock.Now().After(end) {
		return fmt.Errorf("the serving certificate expired at %s", end.Format(time.RFC3339))
	}
	return nil
}

func (s *Source) serve(ctx context.Context, certificate *tls.Certificate) {
	leaf := certificate.Leaf
	if previous := s.current.Swap(certificate); previous == nil || !previous.Leaf.Equal(leaf) {
		expiry.WithLabelValues().Set(float64(leaf.NotAfter.Unix()))
		log.FromContext(ctx).Info("Serving a new certificate", "serial", leaf.SerialNumber.Text(16), "expires", leaf.NotAfter)
	}
}
