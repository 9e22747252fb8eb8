// Package install_test checks the ways to install Usher, and that an installation stays available and grants nothing extra.
package install_test

import (
	"context"
	"path/filepath"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
	"github.com/usher-operator/usher/e2e/tools"
)

// env is the default installation. Tests that need another one start a cluster of their own, and run in parallel.
var env *harness.Env

func TestMain(m *testing.M) {
	harness.Main(m, &env, harness.Options{
		CertManager: true,
		Usher:       operator.Options{Certs: "cert-manager", LeaderElect: true, RunArgs: []string{"--metrics-secure"}},
	})
}

const jaeger = `
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: traces}
spec: {}
`

const apicurito = `
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata: {name: editor}
spec: {}
`

// must returns a call's value, and fails the test on an error. It is for calls that only set a test up or read its result.
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func inCheckout(t testing.TB, path string) string {
	t.Helper()
	return filepath.Join(must(tools.Root())(t), path)
}

// secondReplica runs one more replica of the default installation until the test ends.
func secondReplica(t *testing.T, args ...string) *operator.Replica {
	t.Helper()
	replica := must(env.Usher.Start(t.Context(), args...))(t)
	t.Cleanup(replica.Stop)
	return replica
}

func secretData(ctx context.Context, e *harness.Env, key string) ([]byte, error) {
	secret, err := e.Clientset.CoreV1().Secrets(e.Usher.Namespace).Get(ctx, operator.SecretName, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	return secret.Data[key], nil
}
