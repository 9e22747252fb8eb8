package collector_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	resolved "github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
	"github.com/usher-operator/usher/webhooks/collector"
)

func object(t testing.TB, name, spec string) []byte {
	t.Helper()
	raw, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{metadata: {name: %q}, spec: {%s}}", name, spec))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return raw
}

func review(t testing.TB, rules webhooks.Reviewer, raw []byte) webhooks.Verdict {
	t.Helper()
	verdict, err := rules.Review(webhooks.Request{Object: raw})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return verdict
}

// stored returns the spec as the cluster would store it, having checked that admitting it again changes nothing.
func stored(t *testing.T, rules webhooks.Reviewer, spec string) string {
	t.Helper()
	g, raw := NewWithT(t), object(t, "a", spec)
	verdict := review(t, rules, raw)
	g.Expect(verdict.Errors).To(BeEmpty())
	raw, err := verdict.Apply(raw)
	g.Expect(err).NotTo(HaveOccurred())

	again := review(t, rules, raw)
	g.Expect(again.Errors).To(BeEmpty())
	g.Expect(again.Patch).To(BeEmpty())
	var whole struct{ Spec json.RawMessage }
	g.Expect(json.Unmarshal(raw, &whole)).To(Succeed())
	return string(whole.Spec)
}

// finding is a spec, and the field and words of the one error or warning that it earns.
type finding struct{ spec, field, says string }

func expectRefusals(t *testing.T, rules webhooks.Reviewer, base string, cases []finding) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.field, func(t *testing.T) {
			g, errs := NewWithT(t), review(t, rules, object(t, "a", base+c.spec)).Errors
			g.Expect(errs).To(HaveExactElements(HaveField("Field", c.field)), c.spec)
			g.Expect(errs[0].Error()).To(And(ContainSubstring(c.says), Not(ContainSubstring("hunter2"))))
		})
	}
}

func expectWarnings(t *testing.T, rules webhooks.Reviewer, base string, cases []finding) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.field, func(t *testing.T) {
			g, verdict := NewWithT(t), review(t, rules, object(t, "a", base+c.spec))
			g.Expect(verdict.Errors).To(BeEmpty())
			g.Expect(verdict.Warnings).To(HaveExactElements(And(HaveField("Field", c.field), HaveField("Message", ContainSubstring(c.says)))))
		})
	}
}

const (
	withMetrics = "systemNamespace: obs, metricsConfig: {name: m}, "
	limiterPath = "spec.nodeOtelCollectorSpec.processors.memoryLimiter."
)

func limiter(fields string) string {
	return "nodeOtelCollectorSpec: {processors: {memoryLimiter: {" + fields + "}}}"
}

func TestACollectorThatCouldNotRunIsRefusedByField(t *testing.T) {
	expectRefusals(t, new(collector.Rules).Admission(), "", []finding{
		{"metricsConfig: {name: m}", "spec.systemNamespace", "name a namespace"},
		{"systemNamespace: Obs", "spec.systemNamespace", "lower-case"},
		{"systemNamespace: obs, metricsConfig: {}", "spec.metricsConfig.name", "Required"},
	})
	expectRefusals(t, new(collector.Rules).Admission(), withMetrics, []finding{
		{"loggingConfig: {name: l}, tracesEndpoint: 'http://j'", "spec.agentEndpoint", "logs need"},
		{"tracesConfig: {}", "spec.agentEndpoint", "tracesEndpoint"},
		{"agentEndpoint: 'backend:4318'", "spec.agentEndpoint", "http://"},
		{"agentEndpoint: 'http://backend:70000'", "spec.agentEndpoint", "65535"},
		{"agentEndpoint: 'http://me:hunter2@backend'", "spec.agentEndpoint", "ConfigMap"},
		{"agentEndpoint: 'http://backend?key=hunter2'", "spec.agentEndpoint", "no query"},
		{"tracesEndpoint: 'http://j:4318/v1/traces/'", "spec.tracesEndpoint", "remove /v1/traces"},
		{"logLevel: debgu", "spec.logLevel", `did you mean "debug"`},
		{"image: 'Not An Image'", "spec.image", "write an image"},
		{"image: 'otel/opentelemetry-collector:0.160.0'", "spec.image", "contrib"},
		{"image: 'otel/opentelemetry-collector-k8s:0.160.0'", "spec.image", "remote-write"},
		{"imagePullPolicy: Sometimes", "spec.imagePullPolicy", "IfNotPresent"},
		{limiter("limitMib: 100, spikeLimitMib: 100"), limiterPath + "spikeLimitMib", "below limitMib"},
		{limiter("spikeLimitMib: 350"), limiterPath + "spikeLimitMib", "which is 250"},
		{limiter("limitMib: -1"), limiterPath + "limitMib", "at least 32"},
		{limiter("limitPercentage: 101"), limiterPath + "limitPercentage", "at most 100"},
		{limiter("limitPercentage: 5"), limiterPath + "limitPercentage", "all data is refused"},
		{limiter("limitPercentage: 50, spikeLimitPercentage: 50"), limiterPath + "spikeLimitPercentage", "below limitPercentage"},
		{limiter("checkIntervalSeconds: 0"), limiterPath + "checkIntervalSeconds", "at least 1"},
		{"nodeOtelCollectorSpec: {resources: {limits: {memory: 200Mi}}, processors: {memoryLimiter: {limitMib: 250}}}", limiterPath + "limitMib", "use 160"},
		{"nodeOtelCollectorSpec: {resources: {limits: {memory: 16Mi}}}", "spec.nodeOtelCollectorSpec.resources.limits[memory]", "64Mi"},
		{"nodeOtelCollectorSpec: {nodeSelector: {disk: 'a b'}}", "spec.nodeOtelCollectorSpec.nodeSelector[disk]", "a b"},
		{"nodeOtelCollectorSpec: {exporters: {otlp: {sendingQueue: {queueSize: 0}}}}", "spec.nodeOtelCollectorSpec.exporters.otlp.sendingQueue.queueSize", "at least 1"},
		{"aggregatorOtelCollectorSpec: {processors: {batch: {sendBatchMaxSize: 500}}}", "spec.aggregatorOtelCollectorSpec.processors.batch.sendBatchMaxSize", "which is 1000"},
	})
}

func TestANameMustFitItsService(t *testing.T) {
	g := NewWithT(t)
	for _, name := range []string{"a.b", "1st", strings.Repeat("a", 48)} {
		g.Expect(review(t, new(collector.Rules).Admission(), object(t, name, withMetrics)).Errors).To(ConsistOf(HaveField("Field", "metadata.name")), name)
	}
	g.Expect(review(t, new(collector.Rules).Admission(), object(t, strings.Repeat("a", 47), withMetrics)).Errors).To(BeEmpty())
}

func TestWhatHasNoEffectOnACollectorIsWarnedAbout(t *testing.T) {
	expectWarnings(t, new(collector.Rules).Admission(), "", []finding{{"systemNamespace: obs", "spec", "nothing is collected"}})
	expectWarnings(t, new(collector.Rules).Admission(), withMetrics, []finding{
		{"configReloader: {image: reloader}", "spec.configReloader", "no reloader runs"},
		{"clusterID: c1", "spec.clusterID", "no effect"},
		{"tracesEndpoint: 'http://j'", "spec.tracesEndpoint", "tracesConfig"},
		{"tracesConfig: {}, agentEndpoint: 'http://j:4317'", "spec.agentEndpoint", "4318"},
		{"image: 'ghcr.io/rancher-sandbox/opni-otel-collector:v0.1.4-rc1-0.85.0'", "spec.image", "default image runs"},
		{"image: 'otel/opentelemetry-collector-contrib:0.85.0'", "spec.image", "0.154.0 or newer"},
		{limiter("limitMib: 300, limitPercentage: 50"), limiterPath + "limitPercentage", "limitMib is set"},
		{limiter("limitPercentage: 50, spikeLimitMib: 20"), limiterPath + "spikeLimitMib", "spikeLimitPercentage"},
	})
}

func TestOpenShiftIsToldHowToAdmitTheAgent(t *testing.T) {
	raw := object(t, "a", withMetrics+"loggingConfig: {name: l}, agentEndpoint: 'http://b'")
	_, _, report := new(collector.Rules).Admission().Admit(raw, platform.With(platform.Route))
	NewWithT(t).Expect(report.Warnings).To(ConsistOf(HaveField("Message", HaveSuffix("-n obs -z a-collector-agent"))))
}

func TestOnlyConstantDefaultsAreStored(t *testing.T) {
	spec := stored(t, new(collector.Rules).Admission(), withMetrics+`logLevel: WARNING, imagePullPolicy: always,
		nodeOtelCollectorSpec: {exporters: {otlp: {sendingQueue: {enabled: false}}}},
		aggregatorOtelCollectorSpec: {processors: {batch: {timeoutSeconds: 0}}}`)
	NewWithT(t).Expect(spec).To(MatchYAML(`
systemNamespace: obs
metricsConfig: {name: m}
logLevel: warn
imagePullPolicy: Always
nodeOtelCollectorSpec:
  processors: {memoryLimiter: {checkIntervalSeconds: 1}}
  exporters: {otlp: {sendingQueue: {enabled: false, numConsumers: 4, queueSize: 100}}}
aggregatorOtelCollectorSpec:
  processors: {memoryLimiter: {checkIntervalSeconds: 1}, batch: {timeoutSeconds: 0, sendBatchSize: 1000}}
  exporters: {otlphttp: {sendingQueue: {enabled: true, numConsumers: 4, queueSize: 100}}}
`))
}

func TestTheLimiterAndTheMemoryLimitFollowEachOther(t *testing.T) {
	for spec, want := range map[string]resolved.Memory{
		"":                             {LimitMiB: 250, SpikeMiB: 50, ContainerMiB: 320},
		limiter("limitMib: 1000"):      {LimitMiB: 1000, SpikeMiB: 200, ContainerMiB: 1280},
		limiter("limitPercentage: 50"): {LimitMiB: 160, LimitPercent: 50, SpikePercent: 10, ContainerMiB: 320},
		"nodeOtelCollectorSpec: {resources: {limits: {memory: 500Mi}}}": {LimitMiB: 400, SpikeMiB: 80, ContainerMiB: 500},
		"nodeOtelCollectorSpec: {resources: {requests: {memory: 1Gi}}}": {LimitMiB: 250, SpikeMiB: 50, ContainerMiB: 1024},
	} {
		_, settings, report := new(collector.Rules).Admission().Admit(object(t, "a", withMetrics+spec), platform.Facts{})
		want.CheckSeconds = 1
		NewWithT(t).Expect(report.Errors).To(BeEmpty())
		NewWithT(t).Expect(settings.Agent.Memory).To(Equal(want), spec)
	}
}

func TestAnyAcceptedSizingFitsItsContainer(t *testing.T) {
	maybe := func(most int) *rapid.Generator[int] { return rapid.OneOf(rapid.Just(0), rapid.IntRange(0, most)) }
	specs := rapid.Custom(func(t *rapid.T) string {
		resources := rapid.SampledFrom([]string{"", "limits: {memory: %dMi}", "requests: {memory: %dM}", "limits: {cpu: %dm}"}).Draw(t, "resources")
		resources = strings.ReplaceAll(resources, "%d", fmt.Sprint(rapid.IntRange(1, 3000).Draw(t, "amount")))
		return fmt.Sprintf("nodeOtelCollectorSpec: {resources: {%s}, processors: {memoryLimiter: {limitMib: %d, spikeLimitMib: %d, limitPercentage: %d, spikeLimitPercentage: %d}}}",
			resources, maybe(2000).Draw(t, "limit"), maybe(500).Draw(t, "spike"), maybe(100).Draw(t, "limit%"), maybe(50).Draw(t, "spike%"))
	})
	g, accepted := NewWithT(t), 0
	for seed := range 500 {
		spec := specs.Example(seed)
		_, settings, report := new(collector.Rules).Admission().Admit(object(t, "a", withMetrics+spec), platform.Facts{})
		if report.Failed() {
			continue
		}
		accepted++
		memory, resources := settings.Agent.Memory, settings.Agent.Pod.Resources
		g.Expect(memory.SpikeMiB).To(BeNumerically("<", memory.LimitMiB), spec)
		g.Expect(memory.LimitMiB<<20).To(BeNumerically("<=", resources.Limits.Memory().Value()), spec)
		for name, limit := range resources.Limits {
			g.Expect(limit.Cmp(resources.Requests[name])).To(BeNumerically(">=", 0), spec)
		}
	}
	g.Expect(accepted).To(BeNumerically(">", 100))
}
