// Package engine tests the behaviour that the engine gives every kind. It uses Jaeger as the example.
package engine

import (
	"testing"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

var env *harness.Env

func TestMain(m *testing.M) {
	harness.Main(m, &env, harness.Options{Usher: operator.Options{Kinds: "jaeger"}})
}

func jaeger(name, spec string) string {
	return "apiVersion: jaegertracing.io/v1\nkind: Jaeger\nmetadata: {name: " + name + "}\nspec: " + spec + "\n"
}

// running returns a namespace that holds a Ready all-in-one Jaeger named "a".
func running(t *testing.T) *harness.Namespace {
	t.Helper()
	ns := env.Namespace(t)
	ns.MustApply(jaeger("a", "{}"))
	ns.WaitReady("jaeger", "a")
	return ns
}
