// Package addon_test runs Addons against a real API server.
package addon_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

var (
	env *harness.Env
	// published is the content of the package repository. It maps each path to the file's text, or to the HTTP status
	// code with which a request for it fails.
	published sync.Map
)

func TestMain(m *testing.M) {
	repository := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		entry, _ := published.Load(strings.TrimPrefix(r.URL.Path, "/"))
		switch entry := entry.(type) {
		case string:
			fmt.Fprint(w, entry)
		case int:
			w.WriteHeader(entry)
		default:
			http.NotFound(w, r)
		}
	}))
	harness.Main(m, &env, harness.Options{
		Usher:   operator.Options{Kinds: "addon", RunArgs: []string{"--addon-repo=" + repository.URL, "--addon-repo-refresh=200ms"}},
		Schemes: []func(*runtime.Scheme) error{addonv1.AddToScheme},
	})
}
