package manifest

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxFindings keeps a refusal readable when one mistake is repeated in every document.
const maxFindings = 20

// maxObjections is higher, because those that a stored Addon already has are excused and must leave room for new ones.
const maxObjections = 1000

// Position is a place in the manifests or, if Field is set, in another part of the spec.
type Position struct {
	Field *field.Path
	File  string
	// Line counts from the start of the file or of the field's text. It is 0 for the whole of it.
	Line int
}

func (p Position) String() string {
	var parts []string
	if p.Field != nil {
		parts = append(parts, p.Field.String())
	}
	if p.File != "" {
		parts = append(parts, p.File)
	}
	if p.Line > 0 {
		parts = append(parts, fmt.Sprintf("line %d", p.Line))
	}
	return strings.Join(parts, " ")
}

// Finding is an error or a warning. It never quotes a Secret's data.
type Finding struct {
	Position
	Message string
}

func (f Finding) String() string {
	if f.Position == (Position{}) {
		return f.Message
	}
	return f.Position.String() + ": " + f.Message
}

// Findings are the first errors and warnings that the pipeline met.
type Findings struct {
	Errors, Warnings []Finding
	// Objections refuse a write of the Addon, but do not stop one that is stored.
	Objections []Finding
}

func (f *Findings) failed() bool {
	return len(f.Errors) > 0
}

func (f *Findings) refuse(at Position, format string, args ...any) {
	if len(f.Errors) < maxFindings {
		f.Errors = append(f.Errors, Finding{at, fmt.Sprintf(format, args...)})
	}
}

func (f *Findings) object(at Position, format string, args ...any) {
	if len(f.Objections) < maxObjections {
		f.Objections = append(f.Objections, Finding{at, fmt.Sprintf(format, args...)})
	}
}

func (f *Findings) warn(at Position, format string, args ...any) {
	if len(f.Warnings) < maxFindings {
		f.Warnings = append(f.Warnings, Finding{at, fmt.Sprintf(format, args...)})
	}
}
