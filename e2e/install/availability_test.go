package install_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
)

func leaseHolder(t *testing.T) (string, error) {
	lease, err := env.Clientset.CoordinationV1().Leases(env.Usher.Namespace).Get(t.Context(), "usher", metav1.GetOptions{})
	if err != nil || lease.Spec.HolderIdentity == nil {
		return "", err
	}
	return *lease.Spec.HolderIdentity, nil
}

func TestReplicaIsReadyWithoutTheLease(t *testing.T) {
	g := harness.Gomega(t)
	g.Eventually(leaseHolder).WithArguments(t).ShouldNot(BeEmpty())
	leader := must(leaseHolder(t))(t)

	follower := secondReplica(t)
	g.Expect(follower.Ready()).To(BeTrue())
	g.Expect(leaseHolder(t)).To(Equal(leader))
}

func TestGracefulRestartFailsNoRequest(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t)
	env.Usher.Stop()
	old := must(env.Usher.Start(t.Context(), "--shutdown-delay=2s"))(t)
	g.Eventually(leaseHolder).WithArguments(t).ShouldNot(BeEmpty())
	// Traffic starts while there is one replica, so all of the API server's open connections lead to the replica that
	// will stop.
	finish := keepSending(t, admissions(env)...)

	must(env.Usher.Start(t.Context()))(t)
	old.Stop()
	finish()
	g.Expect(old.ExitCode()).To(BeZero())

	ns.MustApply(apicurito)
	ns.WaitReady("apicurito", "editor")
}

func TestWithTheWebhookDownOnlyJudgedChangesWait(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t)
	held := "finalizers: [example.com/hold], name:"
	ns.MustApply(strings.Replace(jaeger, "name:", held, 1) + "---" + strings.Replace(apicurito, "name:", held, 1))
	foreign := strings.Replace(jaeger, "name: traces", "name: legacy, labels: {jaegertracing.io/operated-by: observability.jaeger-operator}", 1)
	g.Expect(ns.MustApply(foreign).Stderr).To(ContainSubstring("jaegertracing.io/operated-by"), "the warning on how to hand it over")

	env.Usher.Stop()
	defer func() { must(env.Usher.Start(t.Context()))(t) }()
	refused := func(args ...string) {
		t.Helper()
		_, err := ns.Kubectl(args...)
		g.Expect(err).To(MatchError(ContainSubstring("failed calling webhook")))
	}
	refused("patch", "jaeger", "traces", "--type=merge", `--patch={"spec":{"serviceAccount":"other"}}`)
	refused("patch", "apicurito", "editor", "--type=merge", `--patch={"spec":{"size":7}}`)
	refused("label", "jaeger", "legacy", "--overwrite", "jaegertracing.io/operated-by=usher")
	refused("label", "jaeger", "legacy", "jaegertracing.io/operated-by-")

	ns.Patch("jaeger", "legacy", `{"spec":{"strategy":"anything"}}`)
	ns.MustApply(strings.Replace(foreign, "legacy", "second", 1))
	for resource, name := range map[string]string{"jaeger": "traces", "apicurito": "editor"} {
		ns.Patch(resource, name, `{"metadata":{"labels":{"team":"a"},"annotations":{"note":"b"}}}`)
		ns.Delete(resource, name)
		ns.Patch(resource, name, `{"metadata":{"finalizers":null}}`)
		ns.WaitGone(resource, name)
	}
}
