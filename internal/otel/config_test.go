package otel_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/otel"
)

// sample has a struct whose fields are not in alphabetical order, a named component, and one that two pipelines share.
func sample() *otel.Config {
	config := otel.New(otel.Telemetry{Logs: otel.OwnLogs{Level: "info"}, Metrics: otel.ServeOwnMetrics("normal", "host", 8888)})
	config.AddExtensions(otel.HealthCheck{Endpoint: "host:1"})
	nop := []otel.Component{otel.Nop{}}
	config.AddPipeline(otel.Pipeline{
		ID: "traces", Receivers: nop,
		Processors: []otel.Component{otel.Batch{Timeout: new(time.Second), MaxSize: new(int64(0))}},
		Exporters:  []otel.Component{otel.Named{Name: "far", Component: otel.OTLPHTTP{Endpoint: "http://far/${env:A}"}}},
	})
	config.AddPipeline(otel.Pipeline{ID: "logs", Receivers: nop, Exporters: nop})
	return config
}

// Pods roll when the text of their configuration changes, so the text itself is part of the contract.
func TestEachLayoutKeepsItsText(t *testing.T) {
	const head = `extensions:
  health_check:
    endpoint: host:1
receivers:
  nop: {}
processors:
  batch:
`
	const exporters = `exporters:
  nop: {}
  otlp_http/far:
    endpoint: http://far/$${env:A}
service:
`
	const telemetry = `  telemetry:
    logs:
      level: info
    metrics:
      level: normal
      readers:
        - pull:
            exporter:
              prometheus:
                host: host
                port: 8888
`
	for layout, want := range map[otel.Layout]string{
		otel.Compact: head + "    timeout: 1s\n    send_batch_max_size: 0\n" + exporters + `  extensions: [health_check]
  pipelines:
    logs:
      receivers: [nop]
      exporters: [nop]
    traces:
      receivers: [nop]
      processors: [batch]
      exporters: [otlp_http/far]
` + telemetry,
		otel.Sorted: head + "    send_batch_max_size: 0\n    timeout: 1s\n" + exporters + `  extensions:
    - health_check
  pipelines:
    logs:
      receivers:
        - nop
      exporters:
        - nop
    traces:
      receivers:
        - nop
      processors:
        - batch
      exporters:
        - otlp_http/far
` + telemetry,
	} {
		NewWithT(t).Expect(sample().YAML(layout)).To(BeComparableTo(want))
	}
}

func TestAnOverlayMergesMapsAndReplacesTheRest(t *testing.T) {
	for name, tc := range map[string]struct{ overlay, path, want string }{
		"a struct keeps its other fields":     {`{processors: {batch: {timeout: 5s}}}`, "processors.batch", `{timeout: 5s, send_batch_max_size: 0}`},
		"a generated $ stays escaped":         {`{exporters: {otlp_http/far: {timeout: 1s}}}`, "exporters.otlp_http/far", `{endpoint: "http://far/$${env:A}", timeout: 1s}`},
		"the user's own $ is not escaped":     {`{exporters: {otlp_http/far: {endpoint: "${env:B}"}}}`, "exporters.otlp_http/far", `{endpoint: "${env:B}"}`},
		"null keeps what is there":            {`{extensions: {health_check: null}}`, "extensions.health_check", `{endpoint: "host:1"}`},
		"null adds a component":               {`{connectors: {forward: null}}`, "connectors", `{forward: null}`},
		"a list replaces a list":              {`{service: {telemetry: {metrics: {readers: [{a: 1}]}}}}`, "service.telemetry.metrics", `{level: normal, readers: [{a: 1}]}`},
		"a pipeline keeps its other lists":    {`{service: {pipelines: {traces: {processors: []}}}}`, "service.pipelines.traces", `{receivers: [nop], exporters: [otlp_http/far]}`},
		"a new pipeline is added":             {`{service: {pipelines: {metrics: {receivers: [a], exporters: [b]}}}}`, "service.pipelines.metrics", `{receivers: [a], exporters: [b]}`},
		"numbers stay numbers":                {`{processors: {a: {whole: 10000000, part: 0.5}}}`, "processors.a", `{whole: 10000000, part: 0.5}`},
		"a section that is no map is skipped": {`{receivers: [a]}`, "receivers", `{nop: {}}`},
		"a list of non-strings is skipped":    {`{service: {extensions: [1]}}`, "service.extensions", `[health_check]`},
	} {
		t.Run(name, func(t *testing.T) {
			g, config := NewWithT(t), sample()
			config.Merge(decode(t, tc.overlay))
			text, err := config.YAML(otel.Sorted)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(json.Marshal(otel.TreeOf(decode(t, text)).Get(tc.path))).To(MatchYAML(tc.want))
		})
	}
}

func TestMergingNeverChangesTheOverlay(t *testing.T) {
	const text = `{processors: {a: {b: {c: 1}}}}`
	config, overlay := sample(), decode(t, text)
	config.Merge(overlay)
	config.Set("processors.a.b.c", 2)
	NewWithT(t).Expect(overlay).To(Equal(decode(t, text)))
}

func TestComponentsDefinedByPathKeepTheirIDsWhenListed(t *testing.T) {
	g, config := NewWithT(t), otel.New(otel.Telemetry{})
	config.Set("extensions.zpages.endpoint", "host:2")
	config.Set("extensions.basicauth/far.username", "u")
	config.AddExtensions(otel.ComponentsIn(config.Extensions)...)
	g.Expect(config.Service.Extensions).To(HaveExactElements("basicauth/far", "zpages"))
	g.Expect(config.Get("extensions.basicauth/far.username")).To(Equal("u"))
}

// decode reads YAML as admission reads an overlay: as JSON, with exact numbers.
func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	converted, err := yaml.YAMLToJSON([]byte(text))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	var content map[string]any
	decoder := json.NewDecoder(bytes.NewReader(converted))
	decoder.UseNumber()
	NewWithT(t).Expect(decoder.Decode(&content)).To(Succeed())
	return content
}
