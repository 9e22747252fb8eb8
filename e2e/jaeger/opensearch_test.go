package jaeger_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/pods"
)

func TestTheCleanerDeletesOnlyOldIndicesOfItsPrefix(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	gw := newGateway(t, ns)
	ns.SetPods(pods.Run)
	ns.MustApply(forNamespace(ns, jaeger("prod", "\n  strategy: production"+onOpenSearch+"\n    esIndexCleaner: {numberOfDays: 5}")))
	ns.WaitReady("jaeger", "prod")
	id := expectRoundTrip(t, ns, "prod")
	g.Expect(ns.Field("jaeger", "prod", ".status.retention.limit")).To(Equal("5d"))

	old, recent := ns.Name+"-jaeger-span-2020-01-01", ns.Name+"-jaeger-span-2020-01-05"
	strangers := []string{ns.Name + "-other-jaeger-span-2020-01-01", "jaeger-span-2020-01-01", ns.Name + "-jaeger-span-archive"}
	gw.createIndex(recent, 3)
	for _, name := range append(strangers, old) {
		gw.createIndex(name, 7)
	}
	ns.RunCronJob("prod-es-index-cleaner")

	g.Expect(store.Indices(t.Context(), "*")).To(SatisfyAll(Not(ContainElement(old)), ContainElement(recent), ContainElements(strangers)))
	expectTrace(t, ns, "prod", id)
}

func TestTheRolloverJobsCreateRollAndTrimTheAliases(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	gw := newGateway(t, ns)
	ns.SetPods(pods.Hold)
	ns.MustApply(forNamespace(ns, jaeger("prod", "\n  strategy: production"+onOpenSearch+`
      es.use-aliases: true
    esRollover: {readTTL: 3d, conditions: '{"max_docs": 1}'}`)))
	g.Eventually(ns.Names).WithArguments("jobs").Should(HaveLen(1))
	ns.WaitFor("jaeger", "prod", "Ready", metav1.ConditionFalse)
	g.Consistently(ns.Names).WithArguments("deployments").ShouldNot(ContainElement("prod-collector"), "before the aliases exist")

	ns.SetPods(pods.Run)
	ns.WaitReady("jaeger", "prod")
	spans := ns.Name + "-jaeger-span-"
	g.Expect(store.Indices(t.Context(), spans+"write")).To(ConsistOf(spans + "000001"))
	first := expectRoundTrip(t, ns, "prod")

	ns.RunCronJob("prod-es-rollover")
	g.Expect(store.Indices(t.Context(), spans+"write")).To(ConsistOf(spans + "000002"))
	expectRoundTrip(t, ns, "prod")

	gw.createIndex(spans+"900002", 2, spans+"read")
	gw.createIndex(spans+"900005", 5, spans+"read")
	gw.createIndex(spans+"900009", 9, spans+"read")
	ns.RunCronJob("prod-es-lookback")
	g.Expect(store.Indices(t.Context(), spans+"read")).To(ConsistOf(spans+"000001", spans+"000002", spans+"900002"))

	ns.RunCronJob("prod-es-index-cleaner")
	g.Expect(store.Indices(t.Context(), spans+"*")).To(ConsistOf(spans+"000001", spans+"000002", spans+"900002", spans+"900005"))
	expectTrace(t, ns, "prod", first)
}
