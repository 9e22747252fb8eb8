package collector_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/usher-operator/usher/cmd/offline"
	"github.com/usher-operator/usher/config"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/controllers/collector"
	"github.com/usher-operator/usher/controllers/rendertest"
	"github.com/usher-operator/usher/internal/platform"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// rendering is what `usher render` makes of some manifests.
type rendering struct {
	rendertest.Children
	t      *testing.T
	errors []string
}

func tryRender(t *testing.T, facts platform.Facts, documents ...string) rendering {
	t.Helper()
	g, r := NewWithT(t), rendering{t: t}
	checker := offline.New([]controllers.Kind{collector.Kind()}, config.Files, facts, "default")
	results, err := checker.Check(t.Context(), []offline.Input{offline.Text("input", []byte(strings.Join(documents, "\n---\n")))})
	g.Expect(err).NotTo(HaveOccurred())
	var children []*unstructured.Unstructured
	g.Expect(checker.Render(t.Context(), results, func(child *unstructured.Unstructured) error {
		children = append(children, child)
		return nil
	})).To(Succeed())
	r.Children = rendertest.OfObjects(t, children)
	for _, result := range results {
		for _, finding := range result.Errors {
			r.errors = append(r.errors, result.Describe("error", finding))
		}
	}
	return r
}

func render(t *testing.T, documents ...string) rendering {
	t.Helper()
	r := tryRender(t, platform.With(platform.ServiceMonitor, platform.PodMonitor), documents...)
	NewWithT(t).Expect(r.errors).To(BeEmpty())
	return r
}

// setting returns the text at a JSONPath in the configuration of one tier of the Collector called a.
// The tier is "agent" or "aggregator".
func (r rendering) setting(tier, path string) string {
	r.t.Helper()
	file := map[string]string{"agent": "config.yaml", "aggregator": "aggregator.yaml"}[tier]
	return rendertest.Lookup(r.t, r.File("ConfigMap/a-"+tier+"-config", file), path)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func TestExamplesRenderAsRecorded(t *testing.T) {
	for _, name := range []string{"logs", "metrics", "traces", "opni"} {
		t.Run(name, func(t *testing.T) {
			g, inputs := NewWithT(t), []string{read(t, "../../examples/collector/"+name+".yaml")}
			if name == "metrics" {
				inputs = append(inputs, read(t, "testdata/monitors.yaml"))
			}
			got := render(t, inputs...).YAML()
			golden := "testdata/" + name + ".golden.yaml"
			if *update {
				g.Expect(os.WriteFile(golden, []byte(got), 0o600)).To(Succeed())
			}
			g.Expect(got).To(BeComparableTo(read(t, golden)), "run go test -update if the change is meant")
		})
	}
}

func TestTheConsoleSampleRenders(t *testing.T) {
	NewWithT(t).Expect(render(t, collector.Kind().Sample).Names()).To(ContainElement("Deployment/traces-collector-aggregator"))
}

func TestTheDefaultImageIsAtTheVersionThatTheTestsRun(t *testing.T) {
	_, version, _ := strings.Cut(render(t, collectorWith(traces)).Field(aggregator, podSpec+".containers[0].image"), ":")
	NewWithT(t).Expect(read(t, "../../e2e/tools/otelcol/go.mod")).To(ContainSubstring("/filelogreceiver v" + version + "\n"))
}
