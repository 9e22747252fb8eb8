package render_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/controllers/jaeger/render"
	"github.com/usher-operator/usher/controllers/rendertest"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

// A test builds its spec by merging some of these parts.
const (
	search    = jaegertest.Search
	aliases   = jaegertest.Aliases
	cassandra = jaegertest.Cassandra
	kafka     = jaegertest.Kafka
	agent     = jaegertest.Agent
	files     = jaegertest.Files
)

// These JSONPaths lead into a workload.
const (
	podSpec       = ".spec.template.spec"
	mainContainer = podSpec + ".containers[0]"
)

type (
	parts  = []string
	fields = rendertest.Fields
	cases  = map[string]example
)

// example is a Jaeger called a, the cluster that it runs in, and what its children should be.
type example struct {
	openShift bool
	spec      parts
	facts     render.Facts

	want fields
	// absent names children that must not be rendered.
	absent []string
}

func (e example) render(t *testing.T) rendertest.Children {
	t.Helper()
	platform := jaegertest.Kubernetes
	if e.openShift {
		platform = jaegertest.OpenShift
	}
	obj, admitted := jaegertest.Admit(t, platform, e.spec...)
	return planOf(t, obj, admitted, e.facts)
}

func check(t *testing.T, examples cases) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			children := e.render(t)
			children.Expect(e.want)
			for _, child := range e.absent {
				NewWithT(t).Expect(children.Names()).NotTo(ContainElement(child))
			}
		})
	}
}

func onKubernetes(t *testing.T, spec ...string) rendertest.Children {
	t.Helper()
	return example{spec: spec}.render(t)
}

func planOf(t *testing.T, obj *jaegerv1.Jaeger, admitted settings.Settings, facts render.Facts) rendertest.Children {
	t.Helper()
	rendered, err := render.Plan(obj, admitted, facts)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return rendertest.OfPlan(t, rendered)
}

var at = rendertest.At

// env returns the JSONPath of a variable's value in the main container of a workload.
func env(name string) string {
	return fmt.Sprintf("%s.env[?(@.name==%q)].value", mainContainer, name)
}

func variable(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: value}
}
