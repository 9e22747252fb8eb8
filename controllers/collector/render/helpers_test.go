package render_test

import (
	"cmp"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/controllers/collector/monitors"
	"github.com/usher-operator/usher/controllers/collector/render"
	"github.com/usher-operator/usher/controllers/rendertest"
	"github.com/usher-operator/usher/internal/otel"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
	rules "github.com/usher-operator/usher/webhooks/collector"
)

const (
	agent      = "DaemonSet/a-collector-agent"
	aggregator = "Deployment/a-collector-aggregator"
	podSpec    = " .spec.template.spec"
)

// These are the shortest texts that turn something on.
const (
	traces      = "tracesConfig: {}"
	podLogs     = "provider: generic"
	noMetrics   = "otelSpec: {hostMetrics: false}"
	hostMetrics = "otelSpec: {hostMetrics: true}"
)

type (
	fields = rendertest.Fields
	// paths maps a JSONPath in a configuration file to its text.
	paths = map[string]string
	cases = map[string]example
)

// example is a Collector, what Gather found for it, and what its children should be.
type example struct {
	// name is a, unless it is set.
	name string
	// spec is the inside of the Collector's spec, and logs and metrics are those of its CollectorConfigs.
	// A signal whose text is empty is off.
	spec, logs, metrics string
	scrapes             monitors.Scrapes
	openShift           bool

	want                       fields
	agent, aggregator, journal paths
}

func (e example) render(t *testing.T) rendertest.Children {
	t.Helper()
	name, spec := cmp.Or(e.name, "a"), "systemNamespace: obs, agentEndpoint: 'http://backend', "
	facts := render.Facts{Image: "example.com/collector:1", OpenShift: e.openShift, Scrapes: e.scrapes}
	if e.logs != "" {
		spec += "loggingConfig: {name: l}, "
		facts.Logs = new(admit(t, rules.NewLogging(), "l", e.logs))
	}
	if e.metrics != "" {
		spec += "metricsConfig: {name: m}, "
		facts.Metrics = new(admit(t, rules.NewMonitoring(), "m", "remoteWriteEndpoint: 'http://prometheus/push', "+e.metrics))
	}
	rendered, err := render.Plan(name, admit(t, new(rules.Rules).Admission(), name, spec+e.spec), facts)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return rendertest.OfPlan(t, rendered)
}

func admit[T metav1.Object, S any](t *testing.T, admission *webhooks.Admission[T, S], name, spec string) S {
	t.Helper()
	g := NewWithT(t)
	raw, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{metadata: {name: %s}, spec: {%s}}", name, spec))
	g.Expect(err).NotTo(HaveOccurred())
	_, settings, report := admission.Admit(raw, platform.Facts{})
	g.Expect(report.Errors).To(BeEmpty())
	return settings
}

func check(t *testing.T, examples cases) {
	t.Helper()
	for name, e := range examples {
		t.Run(name, func(t *testing.T) {
			children := e.render(t)
			children.Expect(e.want)
			expectFile := func(tier, key string, want paths) {
				for path, text := range want {
					file := children.File("ConfigMap/"+cmp.Or(e.name, "a")+"-"+tier+"-config", key)
					NewWithT(t).Expect(rendertest.Lookup(t, file, path)).To(rendertest.MatchText(text), "%s in %s", path, key)
				}
			}
			expectFile("agent", "config.yaml", e.agent)
			expectFile("agent", "journal.yaml", e.journal)
			expectFile("aggregator", "aggregator.yaml", e.aggregator)
		})
	}
}

// scraping returns one job that finds its targets through a discovery role.
func scraping(role string) monitors.Scrapes {
	return monitors.Scrapes{Jobs: []otel.ScrapeJob{{Name: "found", Discovery: []otel.Discovery{{Role: role}}}}}
}
