package webhooks

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"
)

// MaxObjectBytes is the size limit of one custom resource as JSON, without its status and managed fields.
const MaxObjectBytes = 1 << 20

// decode reads raw into obj and reports whether rules can run on it. The API server
// does not check schemaless fields, so their unknown keys and wrong types surface here.
func decode(raw []byte, obj any, report *Report) bool {
	if size := authoredSize(raw); size > MaxObjectBytes {
		report.Forbidden(field.NewPath("spec"), "the object has %d bytes and the limit is 1 MiB (%d bytes): make it smaller", size, MaxObjectBytes)
		return false
	}
	if hasHugeNumber(raw) && reportQuantities(raw, obj, report) {
		return false
	}
	unknown, err := strictjson.UnmarshalStrict(raw, obj, strictjson.DisallowUnknownFields)
	if err != nil {
		if !reportQuantities(raw, obj, report) {
			report.Add(decodeError(raw, obj, err))
		}
		return false
	}
	for _, err := range unknown {
		// Outside spec, an unknown field only means that the server is newer than this build.
		if at, ok := errors.AsType[strictjson.FieldError](err); ok && strings.HasPrefix(at.FieldPath(), "spec.") {
			report.Forbidden(field.NewPath(at.FieldPath()), "unknown field: check its spelling and indentation")
		}
	}
	return true
}

// decodeError names the field at fault. The strict decoder's error types are
// private, so the standard decoder is asked to fail in the same place.
func decodeError(raw []byte, obj any, strict error) *field.Error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, obj))
	if !ok || mismatch.Field == "" {
		return field.Invalid(field.NewPath("spec"), Hidden, strict.Error())
	}
	return field.TypeInvalid(field.NewPath(withoutGoNames(mismatch.Field)), Hidden, "must be "+describeType(mismatch.Type)+", not a JSON "+mismatch.Value)
}

// withoutGoNames drops the names of inlined structs, which the decoder counts as path steps.
func withoutGoNames(path string) string {
	var steps []string
	for step := range strings.SplitSeq(path, ".") {
		if step != "" && (step[0] < 'A' || step[0] > 'Z') {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, ".")
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return "a map of fields"
	case reflect.Slice:
		return "a list"
	case reflect.String:
		return "a string (put it in quotes)"
	case reflect.Bool:
		return "true or false, without quotes"
	default:
		return "a number of type " + t.Kind().String() + ", without quotes"
	}
}

// authoredSize measures what the user wrote. Status and managed fields are not theirs to shrink.
func authoredSize(raw []byte) int {
	if len(raw) <= MaxObjectBytes {
		return len(raw)
	}
	var parts struct {
		Metadata struct {
			ManagedFields json.RawMessage `json:"managedFields"`
		} `json:"metadata"`
		Status json.RawMessage `json:"status"`
	}
	if err := json.Unmarshal(raw, &parts); err != nil {
		return len(raw)
	}
	return len(raw) - len(parts.Status) - len(parts.Metadata.ManagedFields)
}
