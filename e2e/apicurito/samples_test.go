package apicurito_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/internal/platform"
)

const samples = "consoleyamlsamples"

func TestTheSampleIsOneThatRuns(t *testing.T) {
	g, ns := onOpenShift(t)
	g.Expect(ns.Field(samples, "usher-apicurito", ".spec.targetResource")).To(MatchJSON(`{"apiVersion": "apicur.io/v1alpha1", "kind": "Apicurito"}`))
	text, err := ns.Field(samples, "usher-apicurito", ".spec.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(ns.MustApply(text).Stderr).To(BeEmpty())
	ns.WaitReady("apicurito", "apicurito")
}

func TestOnlyTheLeaderRestoresTheSample(t *testing.T) {
	g, ns := onOpenShift(t)
	mark := env.AuditMark()
	_, err := env.Usher.Restart(t.Context(), "--leader-elect=true")
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(env.Usher.Restart(t.Context())).NotTo(BeNil()) }()
	g.Expect(env.Usher.Start(t.Context(), "--leader-elect=true")).NotTo(BeNil())

	ns.Patch(samples, "usher-apicurito", `{"spec": {"title": "Edited"}}`)
	g.Eventually(ns.Field).WithArguments(samples, "usher-apicurito", ".spec.title").Should(Equal("Example Apicurito"))
	ns.Delete(samples, "usher-apicurito")
	ns.WaitExists(samples, "usher-apicurito")

	writes := func() cluster.Requests {
		return env.Requests(t, mark).Writes().Where(func(r cluster.Request) bool { return r.Resource == samples })
	}
	g.Eventually(writes).Should(HaveLen(2))
	g.Consistently(writes).Should(HaveLen(2))
}

func TestTheSampleComesBackWithItsAPI(t *testing.T) {
	g, ns := onOpenShift(t)
	before := ns.MustObject(samples, "usher-apicurito").GetUID()
	g.Expect(env.RemoveAPIs(t.Context(), platform.ConsoleYAMLSample)).To(Succeed())
	g.Expect(env.InstallAPIs(t.Context(), platform.ConsoleYAMLSample)).To(Succeed())
	g.Expect(ns.WaitExists(samples, "usher-apicurito").GetUID()).NotTo(Equal(before))
}

func TestTheSampleOfADisabledKindGoesButACopyOfItStays(t *testing.T) {
	g, ns := onOpenShift(t)
	whileUsherIsDown(t, func() {
		for _, name := range []string{"usher-jaeger", "our-jaeger"} {
			ns.MustApply(`{"apiVersion": "console.openshift.io/v1", "kind": "ConsoleYAMLSample", "metadata": {"name": "` + name + `", "labels": {"usher.dev/sample": "jaeger"}}}`)
		}
	})
	ns.WaitGone(samples, "usher-jaeger")
	g.Consistently(ns.Names).WithArguments(samples).Should(ConsistOf("usher-apicurito", "our-jaeger"))
	ns.Delete(samples, "our-jaeger")
}
