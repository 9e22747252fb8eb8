package render_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/controllers/apicurito/render"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/platform"
	apicuritorules "github.com/usher-operator/usher/webhooks/apicurito"
)

var (
	kubernetes = render.Facts{}
	openShift  = render.Facts{
		Platform: platform.With(platform.Route, platform.ConsoleLink),
		Hosts:    render.Hosts{UI: "ui.example.com", Generator: "generator.example.com"},
	}
)

// rendering is a plan, with its objects by "Kind/name".
type rendering struct {
	plan.Plan
	objects map[string]*unstructured.Unstructured
}

func renderSpec(g *WithT, namespace, name, spec string, facts render.Facts) rendering {
	raw, err := yaml.YAMLToJSON(fmt.Appendf(nil, `{metadata: {namespace: %q, name: %q}, spec: {%s}}`, namespace, name, spec))
	g.Expect(err).NotTo(HaveOccurred())
	obj, settings, report := apicuritorules.NewRules().Admission().Admit(raw, facts.Platform)
	g.Expect(report.Errors).To(BeEmpty())
	result := rendering{objects: map[string]*unstructured.Unstructured{}}
	result.Plan, err = render.Plan(obj, settings, facts)
	g.Expect(err).NotTo(HaveOccurred())
	for _, object := range result.Objects() {
		child, err := object.Unstructured()
		g.Expect(err).NotTo(HaveOccurred())
		result.objects[child.GetKind()+"/"+child.GetName()] = child
	}
	return result
}

func (r rendering) field(id string, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(r.objects[id].Object, path...)
	return value
}

func (r rendering) links() []string {
	var names []string
	for _, child := range r.objects {
		if child.GetKind() == "ConsoleLink" {
			names = append(names, child.GetName())
		}
	}
	return names
}

func TestEachServiceSelectsItsOwnPodsWhateverTheName(t *testing.T) {
	g := NewWithT(t)
	r := renderSpec(g, "shop", "editor", "", kubernetes)
	for _, name := range []string{"editor-ui", "editor-generator"} {
		g.Expect(r.field("Service/"+name, "spec", "selector")).To(And(
			Equal(r.field("Deployment/"+name, "spec", "template", "metadata", "labels")),
			HaveKeyWithValue("component", name),
		))
	}
}

func TestOnlyRoutesAreRenderedUntilBothHaveAHost(t *testing.T) {
	for _, hosts := range []render.Hosts{{}, {UI: "ui.example.com"}, {Generator: "generator.example.com"}} {
		g := NewWithT(t)
		r := renderSpec(g, "shop", "a", "", render.Facts{Platform: openShift.Platform, Hosts: hosts})
		g.Expect(r.objects).To(And(HaveLen(2), HaveKey("Route/a-ui"), HaveKey("Route/a-generator")))
		g.Expect(r.Incomplete).NotTo(BeEmpty(), "a complete plan would prune the pods")
	}
}

func TestConfigNamesAGeneratorThatABrowserCanReach(t *testing.T) {
	const path = "/api/v1/generate/camel-project.zip"
	oneHost := render.Hosts{UI: "a.example.com", Generator: "a.example.com"}
	for name, tc := range map[string]struct {
		spec  string
		facts render.Facts
		want  string
	}{
		"assigned hosts":    {``, openShift, "https://generator.example.com" + path},
		"one Route host":    {`expose: {host: a.example.com}`, render.Facts{Platform: openShift.Platform, Hosts: oneHost}, path},
		"an Ingress":        {`expose: {host: a.example.com}`, render.Facts{Hosts: oneHost}, path},
		"no exposure":       {``, kubernetes, ""},
		"an explicit URL":   {`generatorURL: "https://other.example.com/zip"`, openShift, "https://other.example.com/zip"},
		"text like program": {`generatorURL: '/a"};alert(1);//</script>'`, kubernetes, `/a"};alert(1);//</script>`},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			script := fmt.Sprint(renderSpec(g, "shop", "a", tc.spec, tc.facts).field("ConfigMap/a-ui", "data", "config.js"))
			g.Expect(script).To(And(HavePrefix("var ApicuritoConfig = "), Not(ContainSubstring("</"))))
			generators := []map[string]string{}
			if tc.want != "" {
				generators = append(generators, map[string]string{"name": "Fuse Camel Project", "url": tc.want})
			}
			value := strings.TrimSuffix(strings.TrimPrefix(script, "var ApicuritoConfig = "), ";\n")
			g.Expect(json.Marshal(map[string]any{"generators": generators})).To(MatchJSON(value))
		})
	}
}

func TestANewGeneratorHostRollsOnlyTheUI(t *testing.T) {
	g := NewWithT(t)
	moved := openShift
	moved.Hosts.Generator = "moved.example.com"
	before, after := renderSpec(g, "shop", "a", "", openShift), renderSpec(g, "shop", "a", "", moved)
	g.Expect(after.field("Deployment/a-ui", "spec", "template")).NotTo(Equal(before.field("Deployment/a-ui", "spec", "template")))
	g.Expect(after.objects["Deployment/a-generator"]).To(Equal(before.objects["Deployment/a-generator"]))
}

func TestTheGeneratorLinkLeadsToThePathThatItsRouteServes(t *testing.T) {
	g := NewWithT(t)
	r := renderSpec(g, "shop", "apicurito", "", openShift)
	g.Expect(r.field("Route/apicurito-generator", "spec", "path")).To(Equal("/api/v1"))
	g.Expect(r.field("ConsoleLink/apicurito-generator-shop", "spec")).To(And(
		HaveKeyWithValue("href", "https://generator.example.com/api/v1"),
		HaveKeyWithValue("text", "Apicurito - Generator"),
	))
}

func TestLinksNeedTheConsoleAPIAndRoutes(t *testing.T) {
	g := NewWithT(t)
	g.Expect(renderSpec(g, "shop", "a", "", openShift).links()).To(ConsistOf("a-ui-shop", "a-generator-shop"))
	g.Expect(renderSpec(g, "shop", "a", "", render.Facts{Platform: platform.With(platform.Route), Hosts: openShift.Hosts}).links()).To(BeEmpty())
	g.Expect(renderSpec(g, "shop", "a", "expose: {type: none}", render.Facts{Platform: openShift.Platform}).links()).To(BeEmpty())
}

func TestNoTwoResourcesShareALinkName(t *testing.T) {
	g := NewWithT(t)
	// Every name and namespace of one or two of the words that can be mistaken for a suffix.
	words := []string{"a", "ui", "generator"}
	names := append([]string{}, words...)
	for _, first := range words {
		for _, second := range words {
			names = append(names, first+"-"+second)
		}
	}
	owners := map[string]string{}
	for _, name := range names {
		for _, namespace := range names {
			for _, link := range renderSpec(g, namespace, name, "", openShift).links() {
				g.Expect(owners).NotTo(HaveKey(link), "also a link of %s/%s", namespace, name)
				owners[link] = namespace + "/" + name
			}
		}
	}
	g.Expect(owners).To(HaveLen(2 * len(names) * len(names)))
}
