package offline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/cmd/offline"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
)

// widget is a kind whose CRD, in testdata, uses every feature of a schema.
type widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Color    string              `json:"color,omitempty"`
		Password string              `json:"password,omitempty"`
		Size     *intstr.IntOrString `json:"size,omitempty"`
		Scale    map[string]int      `json:"scale,omitempty"`
		Ports    []map[string]string `json:"ports,omitempty"`
	} `json:"spec"`
}

type widgetRules struct{}

func (widgetRules) Admit(w *widget, _ platform.Facts, report *webhooks.Report) struct{} {
	webhooks.Word(report, field.NewPath("spec", "color"), &w.Spec.Color, "red", "green")
	return struct{}{}
}

const header = "apiVersion: gadgets.example.com/v1\nkind: Widget\nmetadata: {name: w}\n"

func newChecker() *offline.Checker {
	admission := webhooks.New(schema.GroupVersionKind{Group: "gadgets.example.com", Version: "v1", Kind: "Widget"}, widgetRules{})
	kinds := []controllers.Kind{{Name: "widget", Reviewers: []webhooks.Reviewer{admission}}}
	return offline.New(kinds, os.DirFS("testdata"), platform.Facts{}, "shop")
}

func check(t *testing.T, text string) []*offline.Result {
	t.Helper()
	results, err := newChecker().Check(t.Context(), []offline.Input{offline.Text("w.yaml", []byte(text))})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return results
}

func errorsOf(results []*offline.Result) []string {
	var lines []string
	for _, result := range results {
		for _, finding := range result.Errors {
			lines = append(lines, fmt.Sprintf("%d %s: %s", finding.Line, finding.Field, finding.Message))
		}
	}
	return lines
}

func TestAnExportIsStoredPrunedDefaultedAndNormalised(t *testing.T) {
	g := NewWithT(t)
	results := check(t, `apiVersion: gadgets.example.com/v1
kind: Widget
metadata: {name: w, uid: abc, resourceVersion: "7", creationTimestamp: null}
spec: {color: RED, password: null}
status: {phase: Running}
`)
	g.Expect(errorsOf(results)).To(BeEmpty())
	g.Expect(results[0].Object).To(MatchJSON(`{"apiVersion": "gadgets.example.com/v1", "kind": "Widget",
		"metadata": {"name": "w", "namespace": "shop"}, "spec": {"color": "red", "scale": {"minimum": 1, "maximum": 5}}}`))
	g.Expect(results[0].Warnings).To(Equal([]offline.Finding{{Line: 4, Field: "spec.color", Message: `"RED" is stored as "red"`}}))
}

func TestOneRunShowsEveryErrorOnceWithItsFix(t *testing.T) {
	NewWithT(t).Expect(errorsOf(check(t, `apiVersion: gadgets.example.com/v1
kind: Widget
metadata:
  name: w
  lables: {}
  labels: {version: 1.2}
spec:
  color: gren
  pasword: hunter2
  password: 12345
  maximum: 3
  size: true
  scale:
    minimum: -1
    maximum: "3"
  ports:
  - name: a
  - name: a
  - {}
`))).To(HaveExactElements(
		HavePrefix(`5 metadata.lables: Forbidden: unknown field: did you mean "labels"?`),
		`6 metadata.labels[version]: Invalid value: 1.2: must be a string: put it in quotes`,
		HavePrefix(`8 spec.color: Invalid value: "gren": did you mean "green"?`),
		`9 spec.pasword: Forbidden: unknown field: did you mean "password"?`,
		`10 spec.password: Invalid value: must be a string: put it in quotes`,
		`11 spec.maximum: Forbidden: unknown field: check the indentation, as it belongs under spec.scale`,
		`12 spec.size: Invalid value: true: must be a whole number or a string: put it in quotes`,
		`14 spec.scale.minimum: Invalid value: -1: should be greater than or equal to 0`,
		`15 spec.scale.maximum: Invalid value: "3": must be a whole number, without quotes`,
		HavePrefix(`18 spec.ports[1]: Duplicate value`),
		`19 spec.ports[2].name: Required value: add this field`,
	))
}

func TestEachMistakeIsRefusedOnItsLine(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"CEL rule":      {header + "spec:\n  scale: {minimum: 9}", "5 spec.scale: .*minimum must not be above maximum"},
		"repeated key":  {header + "spec:\n  color: red\n  color: green", "6 spec.color: .*also on line 5"},
		"mistyped item": {header + "spec:\n  ports:\n  - http", `6 spec.ports\[0\]: .*must be a map`},
		"spec is text":  {header + "spec: red", "4 spec: .*must be a map"},
		"bad name":      {strings.Replace(header, "name: w", "name: My_Widget", 1), `3 metadata.name: Invalid value: "My_Widget"`},
		"no name":       {strings.Replace(header, "{name: w}", "{}", 1), "3 metadata.name: Required"},
		"labels a list": {strings.Replace(header, "name: w", "name: w, labels: [a]", 1), "3 metadata: .*must be a map"},
		"version":       {strings.Replace(header, "/v1", "/v2", 1), `1 apiVersion: .*did you mean "gadgets.example.com/v1"`},
		"group":         {strings.Replace(header, "gadgets", "gadget", 1), "1 apiVersion: .*did you mean"},
		"no apiVersion": {"kind: Widget", "1 apiVersion: .*add apiVersion: gadgets.example.com/v1"},
		"kind case":     {strings.Replace(header, "Widget", "widget", 1), `2 kind: .*did you mean "Widget"`},
		"wide letters":  {strings.Replace(header, "Widget", "Ｗｉｄｇｅｔ", 1), "2 kind: .*only ASCII"},
		"no kind":       {strings.Replace(header, "kind", "Kind", 1), "1 kind: Required"},
		"syntax":        {header + "---\na:\n\tb: 1", "6 : invalid YAML"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(errorsOf(check(t, c.text))).To(HaveExactElements(MatchRegexp("^" + c.want)))
		})
	}
}

func TestOtherKindsAreSkippedAndCounted(t *testing.T) {
	results := check(t, header+`---
{apiVersion: v1, kind: ConfigMap, a: 1, a: 2}
---
{apiVersion: dashboards.other.org/v1, kind: Widget}
---
{apiVersion: gadgets.example.com/v1, kind: Sprocket}
`)
	NewWithT(t).Expect(offline.Summarize(results, false)).To(Equal(offline.Summary{Valid: 1, Skipped: 3}))
}

func TestAFolderIsReadAtAnyDepthAndMayHoldOtherYAML(t *testing.T) {
	g := NewWithT(t)
	root := t.TempDir()
	for name, text := range map[string]string{
		"a.yaml": header, "deep/er/b.YML": header, "values.yaml": "replicas: 3", "patch.json": "[]",
		"notes.txt": "\t", ".git/c.yaml": "\t",
	} {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(root, name), []byte(text), 0o600)).To(Succeed())
	}
	inputs, err := offline.Inputs([]string{root, filepath.Join(root, "a.yaml")}, nil)
	g.Expect(err).NotTo(HaveOccurred())
	results, err := newChecker().Check(t.Context(), inputs)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(offline.Summarize(results, false)).To(Equal(offline.Summary{Valid: 2, Skipped: 2}))
}

func TestTheWorldAnswersFromTheFiles(t *testing.T) {
	g := NewWithT(t)
	world := newChecker().World(check(t, `{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {a: YQ==, b: YQ==}, stringData: {b: pw}}
---
{apiVersion: v1, kind: Secret, metadata: {name: elsewhere, namespace: other}}`))
	kind := corev1.SchemeGroupVersion.WithKind("Secret")

	var secret corev1.Secret
	g.Expect(world.Get(t.Context(), kind, types.NamespacedName{Namespace: "shop", Name: "login"}, &secret)).To(Succeed())
	g.Expect(secret.Data).To(Equal(map[string][]byte{"a": []byte("a"), "b": []byte("pw")}))
	g.Expect(world.Get(t.Context(), kind, types.NamespacedName{Namespace: "other", Name: "login"}, &secret)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	g.Expect(world.List(t.Context(), kind, "shop")).To(HaveLen(1))
	g.Expect(world.List(t.Context(), kind, "")).To(And(HaveLen(2), HaveEach(HaveField("GetNamespace()", Not(BeEmpty())))))
}
