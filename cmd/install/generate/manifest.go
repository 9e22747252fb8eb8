package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/usher-operator/usher/cmd/install"
)

// manifest is one object of a base on its way to becoming a Helm template.
// Its text is edited line by line, so that the template keeps the base's order and comments.
type manifest struct {
	file   string
	object *unstructured.Unstructured
	root   *yaml.Node
	lines  []line
	// errs collects the edits that could not be made, so that a list of edits needs only one check.
	errs []error
}

// line is one line of the base, with the edits around it.
type line struct {
	source string
	before []string
	// output is what the template has in place of source.
	output []string
	after  []addition
}

// addition is text that follows a field. Where several fields end on one line, the deepest one's additions come first.
type addition struct {
	depth int
	lines []string
}

// field is an entry of a map or an item of a list. If it was not found, edits to it do nothing.
type field struct {
	m     *manifest
	path  []string
	value *yaml.Node
	// first and last are indexes into m.lines, and indent is the column of the key or of the item's dash.
	first, last, indent int
	missing             bool
}

func parseManifest(file, text string) (*manifest, error) {
	objects, err := install.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	if len(objects) != 1 {
		return nil, fmt.Errorf("a document holds %d objects: put exactly one between two lines of ---", len(objects))
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	m := &manifest{file: file, object: objects[0], root: document.Content[0]}
	for source := range strings.SplitSeq(strings.TrimRight(text, "\n"), "\n") {
		// Braces in the base, such as those in an alert's summary, are not meant for Helm.
		l := line{source: source, output: []string{strings.ReplaceAll(source, "{{", `{{ "{{" }}`)}}
		// The base's notes on which of its lines are generated do not hold for the template.
		if strings.HasPrefix(strings.TrimSpace(source), "#") && strings.Contains(source, "make generate") {
			l.output = nil
		}
		m.lines = append(m.lines, l)
	}
	return m, nil
}

func objectsOf(manifests []*manifest) install.Bundle {
	objects := make(install.Bundle, len(manifests))
	for i, m := range manifests {
		objects[i] = m.object
	}
	return objects
}

// text returns the manifest with all its edits.
func (m *manifest) text() (string, error) {
	var lines []string
	for _, l := range m.lines {
		lines = slices.Concat(lines, l.before, l.output)
		slices.SortStableFunc(l.after, func(a, b addition) int { return cmp.Compare(b.depth, a.depth) })
		for _, added := range l.after {
			lines = append(lines, added.lines...)
		}
	}
	return strings.Join(lines, "\n") + "\n", errors.Join(m.errs...)
}

func (m *manifest) top() field {
	return field{m: m, value: m.root, last: len(m.lines) - 1}
}

func (m *manifest) at(path ...string) field { return m.top().at(path...) }

// at returns a field below f. A step names a key of a map, the name of an item in a list, or a flag in a list of arguments.
func (f field) at(path ...string) field {
	for _, step := range path {
		child, ok := f.find(step)
		if !ok {
			f.path = append(slices.Clone(f.path), step)
			f.fail("is missing")
			return field{m: f.m, value: &yaml.Node{}, missing: true}
		}
		f = child
	}
	return f
}

func (f field) find(step string) (field, bool) {
	for _, child := range f.children() {
		if child.name() == step {
			return child, true
		}
	}
	return field{}, false
}

func (f field) name() string { return f.path[len(f.path)-1] }

// children returns the entries of a map or the items of a list.
func (f field) children() []field {
	var children []field
	add := func(name string, value *yaml.Node, first, indent int) {
		child := field{m: f.m, path: append(slices.Clone(f.path), name), value: value, first: first, indent: indent}
		child.last = f.m.lastLine(value, indent)
		children = append(children, child)
	}
	for i, node := range f.value.Content {
		if f.value.Kind == yaml.SequenceNode {
			add(itemName(node), node, node.Line-1, f.value.Column-1)
		} else if i%2 == 0 {
			add(node.Value, f.value.Content[i+1], node.Line-1, node.Column-1)
		}
	}
	return children
}

func itemName(item *yaml.Node) string {
	for i := 0; item.Kind == yaml.MappingNode && i < len(item.Content); i += 2 {
		if item.Content[i].Value == "name" {
			return item.Content[i+1].Value
		}
	}
	flag, _, _ := strings.Cut(item.Value, "=")
	return flag
}

// lastLine finds the end of a value whose key or dash stands at indent.
func (m *manifest) lastLine(value *yaml.Node, indent int) int {
	for len(value.Content) > 0 {
		value = value.Content[len(value.Content)-1]
	}
	// The parser gives only the line on which a scalar starts. Any further lines of it are indented deeper.
	last := value.Line - 1
	for next := last + 1; next < len(m.lines); next++ {
		source := m.lines[next].source
		text := strings.TrimLeft(source, " ")
		if text == "" {
			continue
		}
		if len(source)-len(text) <= indent {
			break
		}
		last = next
	}
	return last
}

func (f field) fail(problem string) {
	if !f.missing {
		f.m.errs = append(f.m.errs, fmt.Errorf("%s: the chart edits %s of the %s %s, which %s: change the base, or the edit in cmd/install/generate",
			f.m.file, strings.Join(f.path, "."), f.m.object.GetKind(), f.m.object.GetName(), problem))
	}
}

// set replaces the value of a scalar field with a template's expression.
func (f field) set(expression string) {
	if f.value.Kind != yaml.ScalarNode {
		f.fail("is not a scalar")
		return
	}
	source := f.m.lines[f.first].source
	if f.first != f.last || strings.Trim(source[f.value.Column-1:], `"'`) != f.value.Value {
		f.fail("does not have a line to itself")
		return
	}
	f.m.lines[f.first].output = []string{source[:f.value.Column-1] + expression}
}

// replace puts a snippet in place of the whole field, key included.
func (f field) replace(snippet string) {
	if !f.startsItsLine() {
		return
	}
	for i := f.first; i <= f.last; i++ {
		f.m.lines[i].output = nil
	}
	f.m.lines[f.first].output = indented(snippet, f.indent)
}

// add puts a snippet after the last entry of a map, or after the last item of a list.
func (f field) add(snippet string) {
	if len(f.value.Content) == 0 || f.value.Style == yaml.FlowStyle {
		f.fail("is not a map or list in block style")
		return
	}
	f.follow(indented(snippet, f.value.Column-1))
}

// onlyIf leaves the field out unless a template's condition holds.
func (f field) onlyIf(condition string) {
	f.surround("{{- if "+condition+" }}", "{{- end }}")
}

// replaceIf puts a snippet in place of the field when a template's condition holds.
func (f field) replaceIf(condition, snippet string) {
	f.surround("{{- if "+condition+" }}\n"+strings.TrimSpace(snippet)+"\n{{- else }}", "{{- end }}")
}

func (f field) surround(opening, closing string) {
	if f.startsItsLine() {
		f.m.lines[f.first].before = append(f.m.lines[f.first].before, indented(opening, f.indent)...)
		f.follow(indented(closing, f.indent))
	}
}

func (f field) follow(lines []string) {
	f.m.lines[f.last].after = append(f.m.lines[f.last].after, addition{depth: len(f.path), lines: lines})
}

func (f field) startsItsLine() bool {
	if strings.TrimSpace(f.m.lines[f.first].source[:f.indent]) != "" {
		f.fail("does not start its line")
		return false
	}
	return !f.missing
}

var nindent = regexp.MustCompile(`nindent \d+`)

// indented moves a snippet that is written for the left margin to a column. The widths of its nindent calls move with it.
func indented(snippet string, column int) []string {
	snippet = nindent.ReplaceAllStringFunc(strings.TrimSpace(snippet), func(call string) string {
		width, _ := strconv.Atoi(strings.TrimPrefix(call, "nindent ")) // The pattern admits only digits.
		return fmt.Sprint("nindent ", width+column)
	})
	lines := strings.Split(snippet, "\n")
	for i := range lines {
		lines[i] = strings.Repeat(" ", column) + lines[i]
	}
	return lines
}
