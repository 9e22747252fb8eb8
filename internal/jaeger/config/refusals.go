package config

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/jaeger/rawconfig"
)

// refusals passes findings on, and remembers the fields that were refused.
type refusals struct {
	Findings
	// at holds the path of each refused field, and above those of the blocks around them.
	at, above map[string]bool
}

func newRefusals(findings Findings) refusals {
	return refusals{Findings: findings, at: map[string]bool{}, above: map[string]bool{}}
}

func (r refusals) Invalid(path *field.Path, value any, format string, args ...any) {
	r.Findings.Invalid(r.note(path), value, format, args...)
}

func (r refusals) Required(path *field.Path, format string, args ...any) {
	r.Findings.Required(r.note(path), format, args...)
}

func (r refusals) Forbidden(path *field.Path, format string, args ...any) {
	r.Findings.Forbidden(r.note(path), format, args...)
}

func (r refusals) note(path *field.Path) *field.Path {
	text := path.String()
	r.at[text] = true
	for _, outer := range outerPaths(text) {
		r.above[outer] = true
	}
	return path
}

// touches reports whether a field is a refused one, or lies inside or around one.
func (r refusals) touches(path *field.Path) bool {
	text := path.String()
	return r.at[text] || r.above[text] || slices.ContainsFunc(outerPaths(text), func(outer string) bool { return r.at[outer] })
}

func outerPaths(path string) []string {
	var outer []string
	// A key may hold any number of dots, but no setting lies deeper than this.
	const mostDepth = 64
	for i, character := range path {
		if (character == '.' || character == '[') && len(outer) < mostDepth {
			outer = append(outer, path[:i])
		}
	}
	return outer
}

// elsewhere drops findings about fields that are already refused, so that one mistake yields one message.
type elsewhere struct {
	refused refusals
	next    rawconfig.Findings
}

func (e elsewhere) Invalid(path *field.Path, value any, format string, args ...any) {
	if !e.refused.touches(path) {
		e.next.Invalid(path, value, format, args...)
	}
}

func (e elsewhere) Required(path *field.Path, format string, args ...any) {
	if !e.refused.touches(path) {
		e.next.Required(path, format, args...)
	}
}

func (e elsewhere) Warn(path *field.Path, format string, args ...any) {
	if !e.refused.touches(path) {
		e.next.Warn(path, format, args...)
	}
}
