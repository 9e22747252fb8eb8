package yamlfile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"
	kubectlyaml "sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/yamlfile"
)

func parseOne(g Gomega, text string) yamlfile.Document {
	documents, err := yamlfile.Parse([]byte(text))
	g.Expect(err).NotTo(HaveOccurred(), text)
	g.Expect(documents).To(HaveLen(1), text)
	return documents[0]
}

func expectSameAsKubectl(g Gomega, text string) {
	encoded, err := kubectlyaml.YAMLToJSON([]byte(text))
	if err != nil {
		g.Expect(yamlfile.Parse([]byte(text))).Error().To(HaveOccurred(), text)
		return
	}
	var want map[string]any
	g.Expect(utiljson.Unmarshal(encoded, &want)).To(Succeed())
	g.Expect(parseOne(g, text).Object).To(Equal(want), text)
}

func TestValuesAreTypedAsKubectlTypesThem(t *testing.T) {
	g := NewWithT(t)
	for _, value := range []string{
		"yes", "No", "on", "OFF", "y", "n", `"yes"`, "yEs", "True", "~", "null", "", "!!str yes", "!!bool yes", "!!float 3",
		"010", "0o17", "0x1F", "0b11", "08", "1_000", "+1", "1e3", "3.0", "0.10", "-0.0", ".5", "1:30", ".inf", ".nan",
		"9007199254740993", "9223372036854775807", "9223372036854775808", "123456789012345678901234567890",
		"2024-01-02", "2024-01-02T03:04:05Z", "!!binary aGk=", "!custom text", "!!int x", "<<", "|\n  a\n  b\n", ">-\n  a\n  b\n",
		"{1: a, yes: b, 1.5: c}", "{~: a}", "{{ .Values.x }}",
		"{a: &m {x: 1, z: 1}, b: {<<: *m, x: 2}, c: {x: 2, <<: *m}, d: {<<: [{x: 3}, *m]}}", "{<<: 1}", "&a [*a]",
	} {
		expectSameAsKubectl(g, "value: "+value)
	}
}

func TestAnyNumberLikeWordIsTypedAsKubectlTypesIt(t *testing.T) {
	words := rapid.StringMatching(`[-+.0189][0179_.eExob+-]{0,6}`)
	for seed := range 2000 {
		expectSameAsKubectl(NewWithT(t), "value: "+words.Example(seed))
	}
}

func TestLineFindsAFieldOrItsNearestParent(t *testing.T) {
	g := NewWithT(t)
	document := parseOne(g, `# a comment
---
spec:
  options:
    es:
      tls.ca: a
    es.server-urls: b
  volumes:
  - name: a
  - emptyDir: {}
    name: b
`)
	for path, line := range map[string]int{
		"": 3, "spec.options[es.tls.ca]": 6, "spec.options.es.server-urls": 7, "spec.options[es.absent]": 5,
		"spec.volumes[1].name": 11, "spec.volumes[7]": 8, "status.phase": 3,
	} {
		g.Expect(document.Line(path)).To(Equal(line), path)
	}
}

func TestJSONStreamsKeepTheirLinesAndEscapes(t *testing.T) {
	g := NewWithT(t)
	documents, err := yamlfile.Parse([]byte("{\"a\": \"no\", \"b\": null}\n{\n\t\"a\": [1.0, true],\n\t\"b\": \"\\ud83d\\ude00\"\n}\n"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(documents).To(HaveLen(2))
	g.Expect(documents[0].Object).To(Equal(map[string]any{"a": "no", "b": nil}))
	g.Expect(documents[1].Object).To(Equal(map[string]any{"a": []any{int64(1), true}, "b": "😀"}))
	g.Expect(documents[1].Line("b")).To(Equal(4))
}

func TestListsAreReplacedByTheirItems(t *testing.T) {
	g := NewWithT(t)
	document := parseOne(g, "kind: List\nitems:\n- kind: List\n- apiVersion: v1\n  kind: SecretList\n  items:\n  - type: Opaque\n")
	g.Expect(document.Object).To(Equal(map[string]any{"apiVersion": "v1", "kind": "Secret", "type": "Opaque"}))
	g.Expect(document.Line("type")).To(Equal(7))
}

func TestRepeatedKeysAreListedButMergedOnesAreNot(t *testing.T) {
	g := NewWithT(t)
	document := parseOne(g, "base: &base {a: 1}\nspec:\n  <<: *base\n  a: 2\n  b: 1\n  b: 2\n")
	g.Expect(document.Duplicates()).To(Equal([]yamlfile.Duplicate{{Path: "spec.b", Line: 6, EarlierLine: 5}}))
	g.Expect(document.Object["spec"]).To(HaveKeyWithValue("b", int64(2)))
}

func aliasBomb(levels int) string {
	lines := []string{"a0: &a0 [x, x, x, x, x, x, x, x, x]"}
	for i := 1; i < levels; i++ {
		lines = append(lines, fmt.Sprintf("a%d: &a%d [%s]", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)))
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestFaultsNameTheirLineAndCause(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"tab":             {"a: 1\n---\nb:\n\tc: 1\n", "line 4: .*not tabs"},
		"star password":   {"a: 1\npassword: *hunter2\n", "line 2: an alias names no anchor of this document: put a value that starts with . in quotes$"},
		"pasted":          {"a:\u00a01\nb: 2\n", "line 2: .*non-breaking spaces"},
		"fenced":          {"```yaml\na: 1\n```\n", "line 1: .*Markdown fence"},
		"closing fence":   {"a: 1\n---\nb: 1\n```\n", "line 4: .*Markdown fence"},
		"JSON comment":    {"// note\n{\n\"a\": 1}", "JSON has no comments"},
		"Latin-1":         {"a: 1\nb: caf\xe9\n", "line 2: .*UTF-8"},
		"after separator": {"a: 1\n--- b: 1\n", "line 2: only a comment"},
		"not an object":   {"a: 1\n---\n- a\n", "line 3: this is not a Kubernetes object"},
		"template":        {"a: {{ .Values.a }}\n", "line 1: .*render it first"},
		"alias bomb":      {aliasBomb(12), "aliases expand"},
		"many small ones": {strings.Repeat(aliasBomb(3)+"---\n", 2000), "aliases expand"},
		"deep":            {"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "256 levels"},
		"large document":  {"a: " + strings.Repeat("x", yamlfile.MaxDocumentBytes), "the limit is 4 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(yamlfile.Parse([]byte(c.text))).Error().To(MatchError(MatchRegexp(c.want)))
		})
	}
}

func TestAFilePastTheLimitIsRefusedUnread(t *testing.T) {
	g := NewWithT(t)
	file, err := os.Create(filepath.Join(t.TempDir(), "large.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(file.Close()).To(Succeed()) })
	g.Expect(file.Truncate(yamlfile.MaxFileBytes + 1)).To(Succeed())

	g.Expect(yamlfile.Read(file)).Error().To(MatchError(yamlfile.ErrTooLarge))
	g.Expect(file.Seek(0, 1)).To(BeZero())
}
