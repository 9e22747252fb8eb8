package install_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

func TestShardsSplitAClusterAndHandANamespaceOver(t *testing.T) {
	t.Parallel()
	g, ctx := harness.Gomega(t), t.Context()
	e := harness.New(t, harness.Options{NoUsher: true, CertManager: true})
	staying, moving, other := e.Namespace(t), e.Namespace(t), e.Namespace(t)
	certs := map[string]string{"usher-a": "self-signed", "usher-b": "cert-manager"}
	startShard := func(namespace string, watched ...string) *operator.Usher {
		shard := must(operator.Install(ctx, e.Cluster, operator.Options{
			Binary: env.Usher.Binary, Namespace: namespace, Certs: certs[namespace],
			ManifestArgs: []string{"--shard", "--watch-namespaces=" + strings.Join(watched, ",")},
		}))(t)
		t.Cleanup(shard.Close)
		must(shard.Start(ctx))(t)
		return shard
	}
	expectRefusal := func(ns *harness.Namespace) {
		t.Helper()
		g.Eventually(func() error {
			_, err := ns.Apply(strings.Replace(jaeger, "spec: {}", "spec: {strategy: prodution}", 1), "--dry-run=server")
			return err
		}).Should(MatchError(ContainSubstring("spec.strategy")))
	}
	expectRepair := func(ns *harness.Namespace, by *operator.Usher) {
		t.Helper()
		mark := e.AuditMark()
		ns.Delete("service", "traces-query")
		ns.WaitExists("service", "traces-query")
		g.Eventually(func() []string {
			return must(by.Requests(mark))(t).In(ns.Name).Writes().Targets()
		}).Should(ContainElement("services/traces-query"))
	}

	mark := e.AuditMark()
	a, b := startShard("usher-a", staying.Name, moving.Name), startShard("usher-b", other.Name)
	for _, ns := range []*harness.Namespace{staying, moving, other} {
		expectRefusal(ns)
		ns.MustApply(jaeger)
		ns.WaitReady("jaeger", "traces")
	}
	g.Expect(must(a.Requests(mark))(t).In(other.Name)).To(BeEmpty())
	g.Expect(must(b.Requests(mark))(t).In(moving.Name)).To(BeEmpty())
	g.Expect(a.Logs() + b.Logs()).NotTo(ContainSubstring("forbidden"))

	before := moving.MustObject("deployment", "traces")
	b.Stop()
	b = startShard("usher-b", other.Name, moving.Name)
	g.Eventually(may).WithArguments(t, e, a.User, "list", "jaegers.jaegertracing.io", moving.Name).Should(BeFalse())
	expectRepair(moving, b)

	// The old shard still has the namespace in --watch-namespaces but has no rights there, as if the namespace had been
	// deleted.
	must(a.Restart(ctx))(t)
	expectRepair(staying, a)

	a.Stop()
	startShard("usher-a", staying.Name).Stop()
	// While one shard is down, the other still answers for its own namespaces.
	expectRefusal(moving)
	after := moving.MustObject("deployment", "traces")
	g.Expect([]any{after.GetUID(), after.GetGeneration()}).To(Equal([]any{before.GetUID(), before.GetGeneration()}), "the move rolls no pod")
}
