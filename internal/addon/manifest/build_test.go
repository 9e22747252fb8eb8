package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/addon/manifest"
)

const (
	configMap  = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {tier: front}}
spec:
  template:
    spec:
      containers:
      - {name: app, image: app, args: [a]}
      - {name: proxy, image: proxy}
`
)

func build(text string, options manifest.Options) manifest.Result {
	options.Namespace = "home"
	return manifest.Build([]manifest.File{{Text: []byte(text)}}, options)
}

func objects(g Gomega, text string, options manifest.Options) []*manifest.Object {
	result := build(text, options)
	g.Expect(texts(result.Errors)).To(BeEmpty())
	return result.Objects
}

func texts(findings []manifest.Finding) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, finding.String())
	}
	return strings.Join(lines, "\n")
}

// at returns the YAML of what stands at a path of map keys and list indexes.
func at(g Gomega, object *manifest.Object, path ...any) []byte {
	var value any = object.Object
	for _, step := range path {
		if index, ok := step.(int); ok {
			value = value.([]any)[index]
		} else {
			value = value.(map[string]any)[step.(string)]
		}
	}
	text, err := yaml.Marshal(value)
	g.Expect(err).NotTo(HaveOccurred())
	return text
}

func manyConfigMaps(count int, name string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s%d}}\n", name, i)
	}
	return text.String()
}

func TestOneBadDocumentFailsTheWholeSourceAndNamesItsLine(t *testing.T) {
	const good = "apiVersion: v1\nkind: Secret\nmetadata: {name: good}\n---\n"
	for name, c := range map[string]struct{ text, want string }{
		"broken YAML":       {configMap + "data:\n\tkey: a\n", "^line 10: invalid YAML"},
		"no kind":           {"apiVersion: v1\nmetadata: {name: a}\n", "^line 5: the object has no kind"},
		"generateName":      {"apiVersion: v1\nkind: Pod\nmetadata: {generateName: a}\n", "^line 7: the object has no metadata.name"},
		"numeric name":      {"apiVersion: v1\nkind: Pod\nmetadata: {name: 1}\n", "^line 7: metadata.name must be text"},
		"slash in the name": {"apiVersion: v1\nkind: Pod\nmetadata: {name: a/b}\n", "^line 7: the name of Pod"},
		"bad apiVersion":    {"apiVersion: a/b/c\nkind: Pod\nmetadata: {name: a}\n", "^line 5: .*apps/v1"},
		"numeric label":     {configMap + "  labels: {version: 1.0}\n", `^line 9: metadata.labels\[version\] .*quotes`},
		"list of labels":    {configMap + "  labels: [a]\n", "^line 9: .*must be a map"},
		"missing separator": {configMap + configMap, "^line 9: apiVersion is already set on line 5.*---"},
		"duplicate":         {configMap + "---\n" + configMap, `^line 10: ConfigMap "a" is a duplicate of the one at line 5`},
		"duplicate by move": {configMap + "  namespace: x\n---\n" + configMap, "duplicate.*preserveNamespace"},
		"duplicate in two versions": {
			"{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}}\n---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: a}}", "duplicate",
		},
		"a web page":       {"<html>Not found</html>\n", "^line 5: this is not a Kubernetes object"},
		"vague switch":     {configMap + "  annotations: {skip-creation-if-exist: maybe}\n", `^line 9: .*"true" or "false"`},
		"vague version":    {configMap + "  annotations: {addons.k8s.io/min-operator-version: new}\n", "^line 9: .*such as 0.1.0"},
		"too many objects": {manyConfigMaps(manifest.MaxObjects, "a"), "more than 5,000 objects"},
		"too long a list":  {manyConfigMaps(manifest.MaxObjects-1, strings.Repeat("a", 240)), "the limit is 1,400 KiB"},
		"too much text":    {strings.Repeat("#", manifest.MaxBytes), "limit of 32 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			result := build(good+c.text, manifest.Options{})
			g.Expect(texts(result.Errors)).To(MatchRegexp(c.want))
			g.Expect(result.Objects).To(BeEmpty())
		})
	}
}

func TestTheLimitOfObjectsIsItselfAllowed(t *testing.T) {
	g := NewWithT(t)
	g.Expect(objects(g, manyConfigMaps(manifest.MaxObjects, "a"), manifest.Options{})).To(HaveLen(manifest.MaxObjects))
}

func TestDuplicatesAreFoundAcrossFiles(t *testing.T) {
	result := manifest.Build([]manifest.File{{Name: "a.yaml", Text: []byte(configMap)}, {Name: "b.yaml", Text: []byte("#\n" + configMap)}}, manifest.Options{})
	NewWithT(t).Expect(texts(result.Errors)).To(HavePrefix(`b.yaml line 2: ConfigMap "a" is a duplicate of the one at a.yaml line 1`))
}

func TestFilesAsPeopleSaveThemGiveTheSameObjects(t *testing.T) {
	g := NewWithT(t)
	clean := configMap + "data:\n  key: ${value}\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	g.Expect(err).NotTo(HaveOccurred())
	for name, text := range map[string]string{
		"CRLF and BOM":    "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          wide,
		"empty documents": "---\n# ${commented}\n---\n" + clean + "---\n",
		"JSON":            `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"key": "${value}"}}`,
		"exported List": `{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, status: {}, data: {key: ${value}},
  metadata: {name: a, uid: u, resourceVersion: "7", ownerReferences: [{uid: gone}]}}]}`,
	} {
		built := objects(g, text, manifest.Options{Variables: map[string]string{"value": "x"}})
		g.Expect(built).To(HaveLen(1), name)
		g.Expect(at(g, built[0])).To(MatchYAML("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: home}, data: {key: x}}"), name)
	}
}

func TestCommonLabelsStayOutOfSelectorsAndTemplates(t *testing.T) {
	g := NewWithT(t)
	labelled := objects(g, deployment, manifest.Options{Labels: map[string]string{"team": "a"}})[0]
	g.Expect(labelled.GetLabels()).To(Equal(map[string]string{"team": "a", "tier": "front"}))
	g.Expect(labelled.Object["spec"]).To(Equal(objects(g, deployment, manifest.Options{})[0].Object["spec"]))
}

func TestTypesOfBuiltInKindsAreChecked(t *testing.T) {
	g := NewWithT(t)
	found := manifest.Check(objects(g, configMap+`data:
  port: 80
---
apiVersion: v1
kind: Secret
metadata: {name: b}
data: {password: hunter2!}
---
apiVersion: v1
kind: Service
metadata: {name: c}
spec:
  prots: []
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: d}, anything: 1}
`, manifest.Options{}), false)
	g.Expect(texts(found.Errors)).To(MatchRegexp(`^line \d: data.* of ConfigMap "a": must be a string \(put it in quotes\), not a JSON \w+\nline \d+: .*Secret "b".*base64[^\n]*$`))
	g.Expect(texts(found.Errors)).NotTo(ContainSubstring("hunter2"))
	g.Expect(texts(found.Objections)).To(Equal(`line 17: Service "c" has the unknown field spec.prots: did you mean "ports"?`))
}

func TestTheDigestIsThatOfSha256sum(t *testing.T) {
	// printf 'a\n' > a.yaml; printf 'b\n' > b.yaml; sha256sum * | sha256sum
	NewWithT(t).Expect(manifest.Digest([]manifest.File{{Name: "a.yaml", Text: []byte("a\n")}, {Name: "b.yaml", Text: []byte("b\n")}})).
		To(Equal("e58838d41b246919ba914142750c77321533e22de977626fc279257ac00dace0"))
}

func TestADevelopmentBuildMeetsTheVersionThatItLeadsTo(t *testing.T) {
	g := NewWithT(t)
	least, err := manifest.ParseVersion("v1.10")
	g.Expect(err).NotTo(HaveOccurred())
	for running, want := range map[string]bool{"v1.10.0": true, "v1.10.0-dev": true, "v2.0.0": true, "v1.9.9": false, "unknown": false} {
		g.Expect(least.MetBy(running)).To(Equal(want), running)
	}
}

func TestAQuantityThatWouldTakeHoursToReadIsRefused(t *testing.T) {
	const quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec:\n  hard: {cpu: '1e-999999999'}\n"
	found := manifest.Check(manifest.Build([]manifest.File{{Text: []byte(quota)}}, manifest.Options{}).Objects, false)
	NewWithT(t).Expect(texts(found.Errors)).To(HavePrefix(`line 5: spec.hard.cpu of ResourceQuota "a": not a quantity`))
}

func BenchmarkBuild(b *testing.B) {
	for _, count := range []int{500, 5000} {
		text := manyConfigMaps(count, "${prefix}")
		b.Run(fmt.Sprint(count, " objects"), func(b *testing.B) {
			for b.Loop() {
				objects(NewWithT(b), text, manifest.Options{Variables: map[string]string{"prefix": "a"}})
			}
		})
	}
}
