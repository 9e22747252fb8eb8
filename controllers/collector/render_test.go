package collector_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/cmd/offline"
	"github.com/usher-operator/usher/config"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/controllers/collector"
	"github.com/usher-operator/usher/internal/platform"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// rendering is what `usher render` makes of some manifests.
type rendering struct {
	t        *testing.T
	children []*unstructured.Unstructured
	errors   []string
}

func tryRender(t *testing.T, facts platform.Facts, documents ...string) rendering {
	t.Helper()
	g, r := NewWithT(t), rendering{t: t}
	checker := offline.New([]controllers.Kind{collector.Kind()}, config.Files, facts, "default")
	results, err := checker.Check(t.Context(), []offline.Input{offline.Text("input", []byte(strings.Join(documents, "\n---\n")))})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(checker.Render(t.Context(), results, func(child *unstructured.Unstructured) error {
		r.children = append(r.children, child)
		return nil
	})).To(Succeed())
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

func (r rendering) names() []string {
	var names []string
	for _, child := range r.children {
		names = append(names, child.GetKind()+"/"+child.GetName())
	}
	return names
}

// field returns the text at a JSONPath in the child "Kind/name".
func (r rendering) field(child, path string) string {
	r.t.Helper()
	NewWithT(r.t).Expect(r.names()).To(ContainElement(child))
	return lookUp(r.t, r.children[slices.Index(r.names(), child)].Object, path)
}

// setting returns the text at a JSONPath in the configuration of the tier "agent" or "aggregator" of the Collector a.
func (r rendering) setting(tier, path string) string {
	r.t.Helper()
	file := map[string]string{"agent": `config\.yaml`, "aggregator": `aggregator\.yaml`}[tier]
	var parsed map[string]any
	NewWithT(r.t).Expect(yaml.Unmarshal([]byte(r.field("ConfigMap/a-"+tier+"-config", ".data."+file)), &parsed)).To(Succeed())
	return lookUp(r.t, parsed, path)
}

func lookUp(t *testing.T, tree any, path string) string {
	t.Helper()
	var text strings.Builder
	query := jsonpath.New(path).AllowMissingKeys(true)
	NewWithT(t).Expect(query.Parse("{" + path + "}")).To(Succeed())
	NewWithT(t).Expect(query.Execute(&text, tree)).To(Succeed())
	return text.String()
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
			var got []byte
			for _, child := range render(t, inputs...).children {
				text, err := yaml.Marshal(child.Object)
				g.Expect(err).NotTo(HaveOccurred())
				got = append(append(got, "---\n"...), text...)
			}
			golden := "testdata/" + name + ".golden.yaml"
			if *update {
				g.Expect(os.WriteFile(golden, got, 0o600)).To(Succeed())
			}
			g.Expect(string(got)).To(BeComparableTo(read(t, golden)), "run go test -update if the change is meant")
		})
	}
}

func TestTheConsoleSampleRenders(t *testing.T) {
	NewWithT(t).Expect(render(t, collector.Kind().Sample).names()).To(ContainElement("Deployment/traces-collector-aggregator"))
}

func TestTheDefaultImageIsAtTheVersionThatTheTestsRun(t *testing.T) {
	_, version, _ := strings.Cut(render(t, collectorWith(traces)).field(aggregator, podSpec+".containers[0].image"), ":")
	NewWithT(t).Expect(read(t, "../../e2e/tools/otelcol/go.mod")).To(ContainSubstring("/filelogreceiver v" + version + "\n"))
}
