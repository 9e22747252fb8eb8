package install_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

const (
	senders     = 3
	sendPause   = 30 * time.Millisecond
	minRequests = 20
)

// keepSending repeats each request until finish is called. finish fails the test if any request failed.
func keepSending(t *testing.T, requests ...func(context.Context) error) (finish func()) {
	t.Helper()
	g := harness.Gomega(t)
	ctx, stop := context.WithCancel(t.Context())
	var sent atomic.Int64
	var running sync.WaitGroup
	failures := make([][]error, len(requests))
	for i, request := range requests {
		running.Go(func() {
			wait.UntilWithContext(ctx, func(context.Context) {
				if err := request(t.Context()); err != nil {
					failures[i] = append(failures[i], err)
				}
				sent.Add(1)
			}, sendPause)
		})
	}
	g.Eventually(sent.Load).Should(BeNumerically(">", minRequests))
	return func() {
		t.Helper()
		g.Eventually(sent.Load).Should(BeNumerically(">", sent.Load()+minRequests))
		stop()
		running.Wait()
		t.Logf("%d requests", sent.Load())
		g.Expect(failures).To(HaveEach(BeEmpty()))
	}
}

// admissions returns requests that are dry runs, each of which goes through both webhooks.
func admissions(e *harness.Env) []func(context.Context) error {
	requests := make([]func(context.Context) error, senders)
	for i := range requests {
		requests[i] = func(ctx context.Context) error {
			obj := &unstructured.Unstructured{}
			if err := obj.UnmarshalJSON([]byte(`{"apiVersion":"apicur.io/v1alpha1","kind":"Apicurito","metadata":{"namespace":"default","name":"a"},"spec":{}}`)); err != nil {
				return err
			}
			return e.Client.Create(ctx, obj, client.DryRunAll)
		}
	}
	return requests
}

// handshakes returns a request that opens new connections to the replicas. The API server checks a certificate only
// when it opens a connection, so requests over an existing one would not notice a bad certificate.
func handshakes(e *harness.Env) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := servedCertificates(ctx, e)
		return err
	}
}

func publishedCAs(ctx context.Context, e *harness.Env) ([]*x509.Certificate, error) {
	configuration, err := e.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(ctx, "usher-apicurito", metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return certutil.ParseCertsPEM(configuration.Webhooks[0].ClientConfig.CABundle)
}

// trustingConfig returns a TLS configuration that trusts the same CAs as the API server does when it calls Usher.
func trustingConfig(ctx context.Context, e *harness.Env) (*tls.Config, error) {
	cas, err := publishedCAs(ctx, e)
	roots := x509.NewCertPool()
	for _, ca := range cas {
		roots.AddCert(ca)
	}
	return &tls.Config{RootCAs: roots, ServerName: operator.ServiceName + "." + e.Usher.Namespace + ".svc"}, err
}

// servedCertificates connects to each replica afresh, and returns the serial number of its verified certificate.
func servedCertificates(ctx context.Context, e *harness.Env) ([]string, error) {
	var serials []string
	for _, replica := range e.Usher.Replicas() {
		config, err := trustingConfig(ctx, e)
		if err != nil {
			return nil, err
		}
		conn, err := tls.Dial("tcp", replica.WebhookAddress, config)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", replica.Name, err)
		}
		serials = append(serials, conn.ConnectionState().PeerCertificates[0].SerialNumber.String())
		_ = conn.Close()
	}
	return serials, nil
}
