package jaeger_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/e2e/harness"
)

func TestAnInvalidStoredJaegerStallsAndKeepsItsChildren(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t, "example.test/webhooks=absent")
	ns.MustApply(jaeger("prod", production))
	ns.WaitReady("jaeger", "prod")
	before := versions(t, ns)

	const skip = `[{"op": "replace", "path": "/webhooks/0/namespaceSelector",
		"value": {"matchExpressions": [{"key": "example.test/webhooks", "operator": "DoesNotExist"}]}}]`
	for _, kind := range []string{"mutatingwebhookconfiguration", "validatingwebhookconfiguration"} {
		ns.MustKubectl("patch", kind, "usher-jaeger", "--type=json", "--patch="+skip)
	}
	g.Eventually(func() error {
		_, err := ns.Kubectl("patch", "jaeger", "prod", "--type=merge", `--patch={"spec": {"storage": {"esRollover": {"readTTL": "14"}}}}`)
		return err
	}).Should(Succeed())

	stalled := ns.WaitFor("jaeger", "prod", "Stalled", metav1.ConditionTrue, commonv1.ReasonInvalidSpec)
	g.Expect(stalled.Message).To(ContainSubstring("spec.storage.esRollover.readTTL"))
	g.Expect(ns.Field("jaeger", "prod", ".status.phase")).To(Equal("Failed"))
	g.Expect(versions(t, ns)).To(Equal(before))
	g.Expect(ns.Field("jaeger", "prod", ".spec.storage.esRollover.readTTL")).To(Equal("14"))

	ns.Patch("jaeger", "prod", `{"spec": {"storage": {"esRollover": {"readTTL": null}}}}`)
	ns.WaitReady("jaeger", "prod")
}

func TestANameCollisionStallsTheLaterJaegerUntilTheFirstGoes(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.MustApply(jaeger("a", production))
	ns.WaitReady("jaeger", "a")
	contested := ns.MustObject("deployment", "a-query")

	ns.MustApply(jaeger("a-query", ""))
	stalled := ns.WaitFor("jaeger", "a-query", "Stalled", metav1.ConditionTrue, commonv1.ReasonNameConflict)
	g.Expect(stalled.Message).To(ContainSubstring("a-query"))
	g.Expect(ns.MustObject("deployment", "a-query").GetResourceVersion()).To(Equal(contested.GetResourceVersion()))
	g.Expect(ns.Field("jaeger", "a", ".status.phase")).To(Equal("Running"))

	ns.Delete("jaeger", "a")
	ns.WaitReady("jaeger", "a-query")
	g.Expect(ns.Field("deployment", "a-query", ".metadata.ownerReferences[0].name")).To(Equal("a-query"))
}

func TestAMissingSecretIsAConditionAndAChangedOneRollsThePods(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.MustApply(jaeger("prod", production+"\n    secretName: login"))
	missing := ns.WaitFor("jaeger", "prod", "Ready", metav1.ConditionFalse, commonv1.ReasonSecretNotFound)
	g.Expect(missing.Message).To(ContainSubstring("login"))

	ns.Create(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "login"},
		StringData: map[string]string{"ES_USERNAME": "jaeger", "ES_PASSWORD": "first"},
	})
	ns.WaitReady("jaeger", "prod")
	before := ns.Pods("app=jaeger")
	g.Expect(before).To(HaveLen(2))

	ns.Patch("secret", "login", `{"stringData": {"ES_PASSWORD": "second"}}`)
	for _, pod := range before {
		ns.WaitGone("pod", pod.Name)
	}
	ns.WaitReady("jaeger", "prod")

	ns.Delete("secret", "login")
	ns.WaitFor("jaeger", "prod", "Ready", metav1.ConditionFalse, commonv1.ReasonSecretNotFound)
	g.Expect(ns.Names("deployments")).To(ConsistOf("prod-collector", "prod-query"))
}
