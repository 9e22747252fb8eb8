package addon_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestAnIgnoredObjectIsNeitherUpdatedNorPruned(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "ours"))
	uid := s.uid("configmap", "x")

	s.Patch("configmap", "x", `{"metadata": {"annotations": {"addons.k8s.io/ignore": ""}}, "data": {"key": "edited"}}`)
	s.Expect(s.reconciles(2).Writes()).To(BeEmpty())
	s.install("a", "")
	s.Expect(s.field("configmap", "x", ".data.key")).To(Equal("edited"))

	s.install("a", "", configMap("x", "ours"))
	s.Patch("configmap", "x", `{"metadata": {"annotations": {"addons.k8s.io/ignore": null}}}`)
	s.eventuallyField("configmap", "x", ".data.key").Should(Equal("ours"))
	s.Expect(s.uid("configmap", "x")).To(Equal(uid))
}

func TestAnObjectMovedWhileUsherWasDownLeavesNoCopy(t *testing.T) {
	s, first, second := newSoleSite(t), env.Namespace(t), env.Namespace(t)
	s.publish("1.0.0", configMap("x, namespace: "+first.Name, "v"))
	s.install("a", "preserveNamespace: true, "+fromChannel)
	first.MustObject("configmap", "x")

	env.Usher.Kill()
	s.publish("2.0.0", configMap("x, namespace: "+second.Name, "v"))
	s.Expect(env.Usher.Start(t.Context())).Error().NotTo(HaveOccurred())
	second.WaitExists("configmap", "x")
	first.WaitGone("configmap", "x")

	s.publish("3.0.0", "# The last object is gone.")
	second.WaitGone("configmap", "x")
}

func TestACopyOfTheMarksIsNotPruned(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "v"), rbac("ClusterRole", "NS", ""))
	original := s.MustObject("configmap", "x")
	s.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "copy", Labels: original.GetLabels(), Annotations: original.GetAnnotations()}})

	s.install("a", "", configMap("other", "v"), rbac("ClusterRole", "NS", ""))
	s.absent("configmap", "x")
	s.Delete("addon", "a")
	s.WaitGone("addon", "a")
	s.WaitGone("configmap", "other")
	s.absent("clusterrole", s.Name)
	s.MustObject("configmap", "copy")
}

func TestTwoAddonsNeverFightOverAnObject(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "of a"))
	before := s.MustObject("configmap", "x")
	s.put("b", "adopt: true", configMap("x", "of b"), configMap("own", "v"))
	s.Expect(s.trouble("b", "NameConflict")).To(ContainSubstring(s.Name + "/a"))
	s.MustObject("configmap", "own")
	s.reconciles(4)
	s.Expect(s.MustObject("configmap", "x")).To(Equal(before))

	s.install("a", "")
	s.WaitReady("addon", "b")
	uid := s.uid("configmap", "x")
	s.Delete("addon", "a")
	s.reconciles(1)
	s.Expect(s.uid("configmap", "x")).To(Equal(uid))
	s.Expect(s.field("configmap", "x", ".data.key")).To(Equal("of b"))
}

func TestAnObjectMovesBetweenAddonsWithoutBeingDeleted(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "of a"))
	uid := s.uid("configmap", "x")

	s.Patch("configmap", "x", `{"metadata": {"annotations": {"usher.dev/prune": "false"}}}`)
	s.install("a", "")
	s.install("b", "adopt: true", configMap("x", "of b"))
	s.Expect(s.uid("configmap", "x")).To(Equal(uid))
	s.Expect(s.field("configmap", "x", ".metadata.ownerReferences[*].name")).To(Equal("b"))
}

func TestARefusedDeleteStaysListedUntilItSucceeds(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "v"))
	s.byHand("test",
		object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "NS", `spec: {validations: [{expression: "false", message: kept by policy}],
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [DELETE]}]}}`),
		object("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", "NS", `spec: {policyName: NS, validationActions: [Deny],
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS}}}}`))
	s.Eventually(func() error {
		return env.Client.Delete(t.Context(), s.MustObject("configmap", "x"), client.DryRunAll)
	}).Should(MatchError(ContainSubstring("kept by policy")))

	s.put("a", "")
	s.Expect(s.trouble("a", "PruneFailed")).To(ContainSubstring("kept by policy"))
	s.Expect(s.inventory("a")).To(HaveSuffix(" x"))

	s.Delete("validatingadmissionpolicybinding", s.Name)
	s.WaitReady("addon", "a")
	s.absent("configmap", "x")
	s.Expect(s.inventory("a")).To(BeEmpty())
}

func TestWhatAFailedReconcileCreatedIsPrunedLater(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("old", "v"))
	s.put("a", "", invalidService, service("x", "ports: [{port: 80}]"))
	s.Expect(s.trouble("a", "ApplyFailed")).To(ContainSubstring("spec.ports"))
	s.MustObject("service", "x")
	s.MustObject("configmap", "old")

	s.install("a", "", configMap("z", "v"))
	s.absent("service", "x")
	s.absent("configmap", "old")
	s.Expect(s.inventory("a")).To(Equal("v1 ConfigMap " + s.Name + " z"))
}

func TestAnObjectWhoseDefinitionIsGoneBlocksNothing(t *testing.T) {
	s, other := newSite(t), env.Namespace(t)
	s.byHand("test", definition("NS.example.com", "Widget"))
	widget := func(name string) string {
		return object("NS.example.com/v1", "Widget", name+", namespace: "+other.Name, "")
	}
	s.install("dropped", "preserveNamespace: true", widget("one"))
	s.install("deleted", "preserveNamespace: true", widget("two"))
	s.Expect(s.field("addon", "deleted", ".metadata.finalizers")).NotTo(BeEmpty())

	s.Delete("customresourcedefinition", s.expand("widgets.NS.example.com"))
	s.WaitGone("customresourcedefinition", s.expand("widgets.NS.example.com"))
	s.WaitFor("addon", "dropped", "Ready", metav1.ConditionFalse)
	s.install("dropped", "")
	s.Expect(s.inventory("dropped")).To(BeEmpty())
	for _, name := range []string{"dropped", "deleted"} {
		s.Delete("addon", name)
		s.WaitGone("addon", name)
	}
}

func TestPruningCanBeSwitchedOffAndOnAgain(t *testing.T) {
	s := newSite(t)
	s.install("a", "prune: false", configMap("x", "v"))
	s.install("a", "prune: false")
	s.MustObject("configmap", "x")
	s.install("a", "")
	s.absent("configmap", "x")
}
