// Package faults tests that Usher reaches the same objects whatever goes wrong on the way.
package faults

import (
	"net/http"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
	"github.com/usher-operator/usher/internal/platform"
)

var (
	env *harness.Env
	// current is the saboteur that stands between Usher and the API server. If it is nil, every request goes through.
	current atomic.Pointer[saboteur]
)

// A saboteur answers one of Usher's requests, and may pass it on to the API server.
type saboteur func(w http.ResponseWriter, r *http.Request, server http.Handler)

func TestMain(m *testing.M) {
	harness.Main(m, &env, harness.Options{
		// These APIs give a Jaeger a cluster-scoped child, which Usher must delete itself when the Jaeger is deleted.
		APIs: []schema.GroupVersionKind{platform.Route, platform.ConsoleLink},
		Usher: operator.Options{Kinds: "jaeger,addon", Intercept: func(server http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if sabotage := current.Load(); sabotage != nil {
					(*sabotage)(w, r, server)
					return
				}
				server.ServeHTTP(w, r)
			})
		}},
	})
}
