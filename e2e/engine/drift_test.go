package engine

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
)

func TestEachKindOfEditIsUndone(t *testing.T) {
	ns := running(t)
	for name, tc := range map[string]struct{ resource, child, patch, field string }{
		"an appended argument": {
			"deployment", "a", `[{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--x"}]`, ".spec.template.spec.containers[0].args",
		},
		"the label that the watch selects by": {
			"service", "a-query", `[{"op": "remove", "path": "/metadata/labels/usher.dev~1owner-kind"}]`, ".metadata.labels",
		},
		"all annotations": {
			"serviceaccount", "a", `[{"op": "remove", "path": "/metadata/annotations"}]`, ".metadata.annotations",
		},
		"the owner reference": {
			"ingress", "a-query", `[{"op": "remove", "path": "/metadata/ownerReferences"}]`, ".metadata.ownerReferences",
		},
		"a narrowed selector": {
			"service", "a-collector", `[{"op": "replace", "path": "/spec/selector", "value": {"app": "jaeger"}}]`, ".spec.selector",
		},
		"a port's number, which is its key": {
			"service", "a-agent", `[{"op": "replace", "path": "/spec/ports/0/port", "value": 1}]`, ".spec.ports[?(@.port==1)]",
		},
		"another kind of probe": {
			"deployment", "a", `[{"op": "replace", "path": "/spec/template/spec/containers/0/livenessProbe", "value": {"exec": {"command": ["true"]}}}]`,
			".spec.template.spec.containers[0].livenessProbe",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := harness.Gomega(t)
			before, err := ns.Field(tc.resource, tc.child, tc.field)
			g.Expect(err).NotTo(HaveOccurred())
			edited := ns.MustKubectl("patch", tc.resource, tc.child, "--type=json", "-p", tc.patch, "-o=jsonpath={"+tc.field+"}")
			g.Expect(edited).NotTo(Equal(before))
			g.Eventually(ns.Field).WithArguments(tc.resource, tc.child, tc.field).Should(Equal(before))
		})
	}
	ns.WaitReady("jaeger", "a")
}

func TestWhatOthersAddIsLeftAndCostsNoRequest(t *testing.T) {
	g, ns := harness.Gomega(t), running(t)
	mark := env.AuditMark()
	ns.MustKubectl("annotate", "service", "a-query", "example.com/note=kept")
	ns.MustKubectl("label", "jaeger", "a", "example.com/poke=1")
	g.Consistently(func() []string { return env.Requests(t, mark).In(ns.Name).Except("events").Targets() }).Should(BeEmpty())
	g.Expect(ns.Field("service", "a-query", `.metadata.annotations.example\.com/note`)).To(Equal("kept"))
}

func TestTheReconcileAnnotationAppliesEveryChildOnce(t *testing.T) {
	g, ns := harness.Gomega(t), running(t)
	var children []string
	for _, request := range env.Requests(t, cluster.Mark{}).In(ns.Name).Writes().Except("events", "jaegers") {
		children = append(children, request.Target())
	}

	mark := env.AuditMark()
	ns.MustKubectl("annotate", "jaeger", "a", "usher.dev/reconcile=now")
	g.Eventually(ns.Field).WithArguments("jaeger", "a", ".status.lastHandledReconcile").Should(Equal("now"))
	g.Expect(env.Requests(t, mark).In(ns.Name).Except("events", "jaegers").Targets()).To(ConsistOf(children))
}

func TestAnIgnoredChildKeepsItsEditUntilTheAnnotationGoes(t *testing.T) {
	g, ns := harness.Gomega(t), running(t)
	const label = ".metadata.labels.app"
	ns.Patch("service", "a-query", `{"metadata": {"annotations": {"addons.k8s.io/ignore": ""}, "labels": {"app": "edited"}}}`)
	g.Consistently(ns.Field).WithArguments("service", "a-query", label).Should(Equal("edited"))
	ns.MustKubectl("annotate", "service", "a-query", "addons.k8s.io/ignore-")
	g.Eventually(ns.Field).WithArguments("service", "a-query", label).Should(Equal("jaeger"))
}

func TestACopyOfAChildsMarksIsNotPruned(t *testing.T) {
	g, ns := harness.Gomega(t), running(t)
	child := ns.MustObject("serviceaccount", "a")
	ns.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "copy", Labels: child.GetLabels(), Annotations: child.GetAnnotations()}})
	ns.MustApply(jaeger("a", "{ingress: {enabled: false}}"))
	ns.WaitGone("ingress", "a-query")
	ns.WaitReady("jaeger", "a")
	g.Expect(ns.Names("configmaps")).To(ContainElement("copy"))
}

// Another release of Usher or of Kubernetes may write the same set of managed fields differently, which changes its hash.
func TestAFieldsHashFromAnotherReleaseIsRenewedAndChangesNoChild(t *testing.T) {
	g, ns := harness.Gomega(t), running(t)
	const hashes = ".status.inventory[*].fields"
	before, err := ns.Field("jaeger", "a", hashes)
	g.Expect(before, err).NotTo(BeEmpty())
	deployment, service := ns.MustObject("deployment", "a"), ns.MustObject("service", "a-query")

	var edits []string
	for i := range strings.Fields(before) {
		edits = append(edits, fmt.Sprintf(`{"op": "replace", "path": "/status/inventory/%d/fields", "value": "older"}`, i))
	}
	ns.MustKubectl("patch", "jaeger", "a", "--subresource=status", "--type=json", "--patch=["+strings.Join(edits, ",")+"]")

	g.Eventually(ns.Field).WithArguments("jaeger", "a", hashes).Should(Equal(before))
	g.Expect(ns.MustObject("deployment", "a").GetGeneration()).To(Equal(deployment.GetGeneration()))
	g.Expect(ns.MustObject("service", "a-query")).To(Equal(service))
}
