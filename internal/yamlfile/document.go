package yamlfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Document is one object of a file.
type Document struct {
	// Object holds only the types of unstructured content, and shares nothing with other documents.
	Object map[string]any
	root   *position
}

// position holds the line of a value and the positions of everything inside it. The line of a field is that of its key.
type position struct {
	line   int
	fields map[string]*position
	items  []*position
	// repeats is the line of an earlier key of the same name, or 0.
	repeats int
	// merged is true for a field that came through <<. A later key may replace such a
	// field without counting as a repeat.
	merged bool
}

var pathSteps = strings.NewReplacer("[", ".", "]", "")

// Dotted turns a[0].b[c] into a.0.b.c. Validators differ in how they write a map's key,
// and this gives one form to compare.
func Dotted(path string) string {
	return pathSteps.Replace(path)
}

// Line returns the line in the file of a field such as spec.volumes[0].name or
// spec.options[es.tls.ca], or else of its nearest parent. An empty path is the object itself.
func (d Document) Line(path string) int {
	found, _ := d.root.find(Dotted(path))
	return found.line
}

// find returns the deepest position on a dotted path, and the length of the part of the path that it could not follow.
// A key may itself hold dots, so every dot is tried as the end of a key.
func (p *position) find(path string) (*position, int) {
	best, left := p, len(path)
	for end := 1; end <= len(path) && left > 0; end++ {
		if end < len(path) && path[end] != '.' {
			continue
		}
		if child := p.child(path[:end]); child != nil {
			if found, rest := child.find(path[min(end+1, len(path)):]); rest < left {
				best, left = found, rest
			}
		}
	}
	return best, left
}

func (p *position) child(step string) *position {
	if len(p.items) == 0 {
		return p.fields[step]
	}
	if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(p.items) {
		return p.items[index]
	}
	return nil
}

// Duplicate is a key that one map has twice. Object holds the later value, as with kubectl.
type Duplicate struct {
	Path              string
	Line, EarlierLine int
}

// Duplicates lists the repeated keys in the order of the file.
func (d Document) Duplicates() []Duplicate {
	found := d.root.duplicates(nil, nil)
	slices.SortFunc(found, func(a, b Duplicate) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path, b.Path))
	})
	return found
}

func (p *position) duplicates(found []Duplicate, path *field.Path) []Duplicate {
	if p.repeats > 0 {
		found = append(found, Duplicate{Path: path.String(), Line: p.line, EarlierLine: p.repeats})
	}
	for name, child := range p.fields {
		found = child.duplicates(found, path.Child(name))
	}
	for i, child := range p.items {
		found = child.duplicates(found, path.Index(i))
	}
	return found
}
