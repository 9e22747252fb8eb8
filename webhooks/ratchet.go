package webhooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ratchet turns the findings that the stored object already had into warnings,
// so that a stricter rule never blocks an unrelated edit.
func (r *Report) ratchet(known Report) {
	r.Errors = r.excuse(r.Errors, known.Errors, identify, "still invalid, so the resource stays Stalled: ")
	// An excused objection runs, so a different message must count as a different finding even if its value is hidden.
	// A rule whose message holds something that moves, such as a line number, gives the rest of it as the origin.
	withDetail := func(err *field.Error) string { return identify(err) + cmp.Or(err.Origin, err.Detail) }
	r.Objections = r.excuse(r.Objections, known.Objections, withDetail, "is kept, but would be refused in a new resource: ")
}

func (r *Report) excuse(found, known field.ErrorList, key func(*field.Error) string, preface string) field.ErrorList {
	existing := make(map[string]bool, len(known))
	for _, err := range known {
		existing[key(err)] = true
	}
	return slices.DeleteFunc(found, func(err *field.Error) bool {
		if existing[key(err)] {
			r.Warnings = append(r.Warnings, newWarning(err.Field, preface+err.ErrorBody()))
		}
		return existing[key(err)]
	})
}

func identify(err *field.Error) string {
	value, _ := json.Marshal(err.BadValue)
	return fmt.Sprintf("%s\x00%s\x00%s", err.Field, string(err.Type), value)
}
