package migrate

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
)

func parseObject(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal([]byte(text), &obj.Object)).To(Succeed())
	return obj
}

// jaegerManifest returns the Jaeger tracing/shop of the old operator, with the given fields in its spec.
func jaegerManifest(fields string) string {
	return `apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: shop, namespace: tracing, labels: {jaegertracing.io/operated-by: ops.jaeger-operator}}
spec: {` + fields + "}\n"
}

func parseJaeger(t *testing.T, fields string) (*unstructured.Unstructured, *jaegerv1.Jaeger) {
	t.Helper()
	obj := parseObject(t, jaegerManifest(fields))
	jaeger, err := typed(obj)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return obj, jaeger
}

func lines(notes []Note) []string {
	texts := []string{}
	for _, n := range notes {
		texts = append(texts, n.Subject+": "+n.Detail)
	}
	return texts
}

// expectNotes wants one note for each pattern, and no other. A pattern is matched against "subject: detail".
func expectNotes(t *testing.T, notes []Note, patterns []string) {
	t.Helper()
	matchers := []any{}
	for _, pattern := range patterns {
		matchers = append(matchers, MatchRegexp("^"+pattern))
	}
	NewWithT(t).Expect(lines(notes)).To(ConsistOf(matchers...))
}
