package monitors_test

import (
	"testing"

	. "github.com/onsi/gomega"
	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/usher-operator/usher/internal/otel"
)

func TestAFieldThatUsherDoesNotActOnIsReportedAndChangesNothing(t *testing.T) {
	plain := translate(t, anyValue, monitor(t, "m", "endpoints: [{}]"))
	for name, tc := range map[string]struct{ spec, path string }{
		"one of prometheus-operator's":  {"scrapeClass: a, endpoints: [{}]", "scrapeClass"},
		"one that is set to false":      {"endpoints: [{trackTimestampsStaleness: false}]", "endpoints[0].trackTimestampsStaleness"},
		"one inside a supported field":  {"endpoints: [{tlsConfig: {minVersion: TLS13}}]", "endpoints[0].tlsConfig.minVersion"},
		"one with fields of its own":    {"attachMetadata: {node: true}, endpoints: [{}]", "attachMetadata"},
		"one with a malformed value":    {"nativeHistogramMinBucketFactor: [much], endpoints: [{}]", "nativeHistogramMinBucketFactor"},
		"one that no monitor has":       {"endpoints: [{intervall: 5s}]", "endpoints[0].intervall"},
		"a supported one in other case": {"endpoints: [{Path: /a}]", "endpoints[0].Path"},
		"one inside the selector":       {"selector: {app: a}, endpoints: [{}]", "selector.app"},
	} {
		t.Run(name, func(t *testing.T) {
			g, scrapes := NewWithT(t), translate(t, anyValue, monitor(t, "m", tc.spec))
			g.Expect(scrapes.Warnings).To(ConsistOf("ServiceMonitor shop/m: spec." + tc.path + " is not supported, and is ignored"))
			g.Expect(scrapes.Jobs).To(Equal(plain.Jobs))
		})
	}
}

func TestAMalformedFieldIsNamedAndCostsTheMonitor(t *testing.T) {
	for spec, want := range map[string]string{
		"endpoints: [{honorLabels: 'yes'}]":                               "endpoints.honorLabels must be true or false",
		"endpoints: [{tlsConfig: {serverName: 5}}]":                       "endpoints.tlsConfig.serverName must be a string",
		"sampleLimit: -1, endpoints: [{}]":                                "spec.sampleLimit is -1, and must be from 0 to 4294967295",
		"labelLimit: 4294967296, endpoints: [{}]":                         "spec.labelLimit is 4294967296",
		"endpoints: [{}, {relabelings: [{modulus: 4294967296}]}]":         "a modulus in spec.endpoints[1] is 4294967296",
		"endpoints: [{metricRelabelings: [{action: drop, modulus: -1}]}]": "a modulus in spec.endpoints[0] is -1",
	} {
		t.Run(want, func(t *testing.T) {
			g, scrapes := NewWithT(t), translate(t, anyValue, monitor(t, "m", spec))
			g.Expect(scrapes.Warnings).To(ConsistOf(And(HavePrefix("ServiceMonitor shop/m: not scraped"), ContainSubstring(want))))
			g.Expect(scrapes.Jobs).To(BeEmpty())
		})
	}
}

func TestEachHonouredFieldReachesTheJobWithoutAWarning(t *testing.T) {
	const limits = "sampleLimit: 1, targetLimit: 2, labelLimit: 3, labelNameLengthLimit: 4, labelValueLengthLimit: 5, "
	scrapes := translate(t, anyValue, monitor(t, "m", limits+`endpoints: [{
		scheme: HTTPS, path: /p, params: {a: [b]}, honorLabels: true, honorTimestamps: false, followRedirects: false, enableHttp2: false,
		authorization: {type: Token, credentials: {name: s, key: k, optional: true}}, tlsConfig: {serverName: web, insecureSkipVerify: true},
		metricRelabelings: [{action: HashMod, sourceLabels: [a, b], separator: "-", modulus: 8, targetLabel: shard}]}]`))
	g := NewWithT(t)
	g.Expect(scrapes.Warnings).To(BeEmpty())
	job := otel.TreeOf(scrapes.Jobs[0])
	for _, checkedElsewhere := range []string{"job_name", "scrape_interval", "scrape_timeout", "kubernetes_sd_configs", "relabel_configs", "authorization.credentials_file"} {
		job.Remove(checkedElsewhere)
	}
	g.Expect(yaml.Marshal(job)).To(MatchYAML(`{
		sample_limit: 1, target_limit: 2, label_limit: 3, label_name_length_limit: 4, label_value_length_limit: 5,
		scheme: https, metrics_path: /p, params: {a: [b]}, honor_labels: true, honor_timestamps: false, follow_redirects: false, enable_http2: false,
		authorization: {type: Token}, tls_config: {server_name: web, insecure_skip_verify: true},
		metric_relabel_configs: [{action: hashmod, source_labels: [a, b], separator: "-", modulus: 8, target_label: shard}]}`))
}

// The object is made from prometheus-operator's PodMonitor type, because Usher reads it with the ServiceMonitor's.
func TestAPodMonitorSelectsItsPortByNameOrNumber(t *testing.T) {
	for label, tc := range map[otel.Text]struct {
		endpoint monitoringv1.PodMetricsEndpoint
		regex    otel.Text
	}{
		"__meta_kubernetes_pod_container_port_name":   {monitoringv1.PodMetricsEndpoint{Port: new("web")}, "web"},
		"__meta_kubernetes_pod_container_port_number": {monitoringv1.PodMetricsEndpoint{PortNumber: new(int32(9090))}, "9090"},
	} {
		g, typed := NewWithT(t), monitoringv1.PodMonitor{Spec: monitoringv1.PodMonitorSpec{PodMetricsEndpoints: []monitoringv1.PodMetricsEndpoint{tc.endpoint}}}
		typed.Kind, typed.Namespace, typed.Name = monitoringv1.PodMonitorsKind, "shop", "m"
		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&typed)
		g.Expect(err).NotTo(HaveOccurred())
		scrapes := translate(t, anyValue, &unstructured.Unstructured{Object: content})
		g.Expect(scrapes.Warnings).To(BeEmpty())
		g.Expect(scrapes.Jobs).To(ConsistOf(HaveField("Relabel", ContainElement(otel.Relabel{Action: "keep", SourceLabels: []otel.Text{label}, Regex: tc.regex}))))
	}
}
