package config_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

func overlay(content string) string {
	return `{allInOne: {config: ` + content + `}}`
}

func TestAnOverlayThatWouldStopJaegerIsRefusedByField(t *testing.T) {
	const traces = "service.pipelines.traces"
	for name, tc := range map[string]struct{ overlay, field, says string }{
		"an unknown section":               {`{procesors: {}}`, "procesors", `"processors"`},
		"a section that is no map":         {`{processors: [batch]}`, "processors", "must be a map"},
		"a list that is no list":           {`{service: {pipelines: {traces: {receivers: otlp}}}}`, traces + ".receivers", "must be a list"},
		"a component that the image lacks": {`{receivers: {hostmetrics: {}}}`, "receivers.hostmetrics", "no such component"},
		"an undefined component":           {`{service: {pipelines: {traces: {processors: [filter]}}}}`, traces + ".processors[0]", "is not defined"},
		"a component listed twice":         {`{service: {pipelines: {traces: {processors: [batch, batch]}}}}`, traces + ".processors", "twice"},
		"a pipeline without exporters":     {`{service: {pipelines: {traces: {exporters: []}}}}`, traces, "needs receivers and exporters"},
		"a pipeline of no signal":          {`{exporters: {debug: {}}, service: {pipelines: {spans: {receivers: [otlp], exporters: [debug]}}}}`, "service.pipelines.spans", "traces, metrics or logs"},
		"spans sent to Prometheus":         {`{exporters: {prometheus: {}}, service: {pipelines: {traces: {exporters: [prometheus]}}}}`, traces, "carries only metrics"},
		"a connector that leads nowhere":   {`{connectors: {spanmetrics: {}}, service: {pipelines: {traces: {exporters: [spanmetrics]}}}}`, "connectors.spanmetrics", "a receiver of another"},
		"two ways of sampling":             {`{extensions: {remote_sampling: {adaptive: {}}}}`, "extensions.remote_sampling", "exclude each other"},
		"a port that is taken":             {`{extensions: {pprof: {endpoint: ":16686"}}}`, "extensions.pprof.endpoint", "the query server"},
		"a moved health check":             {`{extensions: {healthcheckv2: {http: {endpoint: ":1"}}}}`, "extensions.healthcheckv2.http.endpoint", "13133: remove it"},
		"a misspelt key of a processor":    {`{processors: {batch: {timeuot: 1s}}}`, "processors.batch.timeuot", `"timeout"`},
		"a duration without a unit":        {`{processors: {batch: {timeout: 5}}}`, "processors.batch.timeout", "such as 10s"},
		"a limiter without a limit":        {`{processors: {memory_limiter: {check_interval: 1s}}}`, "processors.memory_limiter", "limit_mib"},
		"attributes without actions":       {`{processors: {attributes: {}}}`, "processors.attributes.actions", "at least one"},
		"tail sampling without policies":   {`{processors: {tail_sampling: {}}}`, "processors.tail_sampling.policies", "every trace is dropped"},
		"a misspelt policy":                {`{processors: {tail_sampling: {policies: [{type: latancy}]}}}`, "processors.tail_sampling.policies[0].type", `"latency"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, report := jaegertest.Review(t, jaegertest.Kubernetes, overlay(tc.overlay))
			NewWithT(t).Expect(report.Errors).To(ConsistOf(And(HaveField("Field", "spec.allInOne.config."+tc.field), HaveField("Detail", ContainSubstring(tc.says)))))
		})
	}
}

func TestAnOverlayThatMayWorkIsAccepted(t *testing.T) {
	unknown := overlay(`{receivers: {hostmetrics: {}}}`)
	for name, spec := range map[string]parts{
		"an unknown component in the user's own image": {unknown, `{allInOne: {image: "example.com/own-build:2.12.0"}}`},
		"an unknown component in a newer Jaeger":       {unknown, `{version: 2.13.0}`},
		"a duration from a variable":                   {overlay(`{processors: {batch: {timeout: "${env:TIMEOUT}"}}}`)},
		"a second component of one type":               {overlay(`{processors: {batch/small: {}}, service: {pipelines: {traces: {processors: [batch/small]}}}}`)},
		"a connector between two pipelines": {overlay(`{connectors: {spanmetrics: {}}, exporters: {prometheus: {endpoint: ":8889"}}, service: {pipelines: {
			traces: {exporters: [jaeger_storage_exporter, spanmetrics]}, metrics: {receivers: [spanmetrics], exporters: [prometheus]}}}}`)},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, report := jaegertest.Review(t, jaegertest.Kubernetes, spec...)
			NewWithT(t).Expect(report.Errors).To(BeEmpty())
		})
	}
}
