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
	e := harness.New(t, harness.Options{NoUsher: true})
	staying, moving, other := e.Namespace(t), e.Namespace(t), e.Namespace(t)
	startShard := func(namespace string, watched ...string) *operator.Usher {
		shard := must(operator.Install(ctx, e.Cluster, operator.Options{
			Binary: env.Usher.Binary, Namespace: namespace, Certs: "self-signed",
			ManifestArgs: []string{"--shard", "--watch-namespaces=" + strings.Join(watched, ",")},
		}))(t)
		t.Cleanup(shard.Close)
		must(shard.Start(ctx))(t)
		return shard
	}
	mistaken := strings.Replace(jaeger, "spec: {}", "spec: {strategy: prodution}", 1)
	refusal := func(ns *harness.Namespace) error { _, err := ns.Apply(mistaken); return err }

	mark := e.Mark(t)
	a, b := startShard("usher-a", staying.Name, moving.Name), startShard("usher-b", other.Name)
	for _, ns := range []*harness.Namespace{staying, moving, other} {
		g.Expect(refusal(ns)).To(MatchError(ContainSubstring("spec.strategy")))
		ns.MustApply(jaeger)
		ns.WaitReady("jaeger", "traces")
	}
	g.Expect(must(a.Requests(mark))(t).In(other.Name)).To(BeEmpty())
	g.Expect(must(b.Requests(mark))(t).In(moving.Name)).To(BeEmpty())
	g.Expect(a.Logs() + b.Logs()).NotTo(ContainSubstring("forbidden"))

	a.Stop()
	b.Stop()
	before := moving.MustObject("deployment", "traces")
	a, b = startShard("usher-a", staying.Name), startShard("usher-b", other.Name, moving.Name)
	g.Expect(may(t, e, a.User, "list", "jaegers.jaegertracing.io", moving.Name)).To(BeFalse())

	a.Stop()
	g.Expect(refusal(moving)).To(MatchError(ContainSubstring("spec.strategy")), "one shard's outage is not another's")
	mark = e.Mark(t)
	moving.Delete("service", "traces-query")
	moving.WaitExists("service", "traces-query")
	g.Eventually(func() []string { return must(b.Requests(mark))(t).Writes().Targets() }).Should(ContainElement("services/traces-query"))
	after := moving.MustObject("deployment", "traces")
	g.Expect([]any{after.GetUID(), after.GetGeneration()}).To(Equal([]any{before.GetUID(), before.GetGeneration()}), "the move rolls no pod")
}
