package collector_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/tools"
	"github.com/usher-operator/usher/e2e/traces"
)

func TestASpanReachesAJaegerThatUsherRuns(t *testing.T) {
	t.Parallel()
	harness.Tool(t, tools.Jaeger)
	g, s := harness.Gomega(t), newRunningSite(t)
	s.MustApply(s.manifest("jaegertracing.io/v1", "Jaeger", "jaeger", "") +
		s.collector("tracesConfig: {}, tracesEndpoint: 'http://jaeger-collector.NAME.svc:4318'"))
	s.WaitReady("jaeger", "jaeger")
	s.WaitReady("collector", s.Name)

	id, err := traces.Send(t.Context(), s.Address(s.Name+"-otel-aggregator", 4318), "checkout")
	g.Expect(err).NotTo(HaveOccurred())
	g.Eventually(traces.Find).WithArguments(t.Context(), s.Address("jaeger-query", 16686), id).Should(HaveField("Service", "checkout"))
}
