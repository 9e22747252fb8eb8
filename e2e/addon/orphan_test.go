package addon_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// kept checks, once the Addon a is gone, that its ConfigMap and ClusterRole exist and that nothing will collect them.
func (s site) kept() {
	s.t.Helper()
	s.WaitGone("addon", "a")
	s.Expect(s.MustObject("configmap", "x").GetOwnerReferences()).To(BeEmpty())
	s.MustObject("clusterrole", s.Name)
}

func insideAndOutside() []string {
	return []string{configMap("x", "v"), rbac("ClusterRole", "NS", "")}
}

func TestDeletingWithoutCascadeKeepsObjectsOutsideTheNamespaceToo(t *testing.T) {
	s := newSite(t)
	s.install("a", "", insideAndOutside()...)
	s.MustKubectl("delete", "addon", "a", "--cascade=orphan")
	s.kept()

	s.install("b", "adopt: true", rbac("ClusterRole", "NS", ""))
	s.MustKubectl("delete", "addon", "b", "--cascade=orphan")
	s.MustObject("clusterrole", s.Name)
}

func TestDeletingWithoutCascadeHoldsWhileUsherIsDown(t *testing.T) {
	s := newSoleSite(t)
	s.install("a", "", insideAndOutside()...)
	env.Usher.Kill()
	s.MustKubectl("delete", "addon", "a", "--cascade=orphan", "--wait=false")
	s.eventuallyField("addon", "a", ".metadata.finalizers").Should(Equal(`["usher.dev/cleanup"]`))
	s.Expect(env.Usher.Start(t.Context())).Error().NotTo(HaveOccurred())
	s.kept()
}

func TestOrphanIsStoredTogetherWithTheFinalizer(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "v"))
	s.Patch("addon", "a", `{"metadata": {"finalizers": ["example.com/first"]}}`)
	answer := s.MustKubectl("patch", "addon", "a", "--type=merge", `--patch={"spec": {"deletionPolicy": "Orphan"}}`, "--output=jsonpath={.metadata.finalizers}")
	s.Expect(answer).To(Equal(`["example.com/first","usher.dev/cleanup"]`))
}

func TestOrphanHoldsWhenItIsSetJustBeforeTheDeletion(t *testing.T) {
	s := newSite(t)
	s.install("a", "", configMap("x", "v"))
	s.Patch("addon", "a", `{"spec": {"deletionPolicy": "Orphan"}}`)
	s.Delete("addon", "a")
	s.WaitGone("addon", "a")
	s.Expect(s.MustObject("configmap", "x").GetOwnerReferences()).To(BeEmpty())
}

func TestOrphanHoldsWhileNothingCanBeApplied(t *testing.T) {
	for name, tc := range map[string]struct {
		spec  string
		ready metav1.ConditionStatus
	}{
		"suspended": {"suspend: true", metav1.ConditionUnknown},
		"blocked":   {"dependsOn: [{name: absent}]", metav1.ConditionFalse},
	} {
		for _, cascade := range []string{"background", "foreground"} {
			t.Run(name+" "+cascade, func(t *testing.T) {
				s := newSite(t)
				s.install("a", "", insideAndOutside()...)
				s.put("a", "deletionPolicy: Orphan, "+tc.spec, insideAndOutside()...)
				s.WaitFor("addon", "a", "Ready", tc.ready)
				s.MustKubectl("delete", "addon", "a", "--cascade="+cascade)
				s.kept()
			})
		}
	}
}

func TestTakingOrphanBackWhileSuspendedDeletesEverything(t *testing.T) {
	s := newSite(t)
	s.install("a", "", insideAndOutside()...)
	for _, policy := range []string{"Orphan", "Delete"} {
		s.put("a", "suspend: true, deletionPolicy: "+policy, insideAndOutside()...)
		s.WaitFor("addon", "a", "Ready", metav1.ConditionUnknown)
	}
	s.Delete("addon", "a")
	s.WaitGone("addon", "a")
	s.WaitGone("configmap", "x")
	s.absent("clusterrole", s.Name)
}

func TestOrphanHoldsWhenTheAccountIsGone(t *testing.T) {
	s := newSite(t)
	s.install("a", "", insideAndOutside()...)
	s.Delete("serviceaccount", "deployer")
	s.put("a", "deletionPolicy: Orphan", insideAndOutside()...)
	s.trouble("a", "ServiceAccountNotFound")
	s.Delete("addon", "a")
	s.kept()
}
