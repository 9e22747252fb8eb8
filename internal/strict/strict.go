// Package strict decodes users' JSON into Go types as the API server would, and names the fields at fault.
package strict

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"
)

// Decode reads text into the struct that into points to, and returns the paths of unknown fields.
// If there are errors, the struct is incomplete. An error's Field is empty if no field can be named.
func Decode(text []byte, into any) (unknown []string, errs field.ErrorList) {
	if HasHugeNumber(text) {
		if errs := badQuantities(text, into); len(errs) > 0 {
			return nil, errs
		}
	}
	found, err := strictjson.UnmarshalStrict(text, into, strictjson.DisallowUnknownFields)
	if err != nil {
		if errs := badQuantities(text, into); len(errs) > 0 {
			return nil, errs
		}
		return nil, field.ErrorList{locate(text, into, err)}
	}
	for _, err := range found {
		if at, ok := errors.AsType[strictjson.FieldError](err); ok {
			unknown = append(unknown, at.FieldPath())
		}
	}
	return unknown, nil
}

// locate finds the field on which strict decoding failed. The strict decoder's error types are private,
// so it decodes again with the standard library, which fails in the same place. The error leaves the
// value out, because it may be a credential.
func locate(text []byte, into any, failure error) *field.Error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, into))
	if !ok || mismatch.Field == "" {
		return &field.Error{Type: field.ErrorTypeInvalid, BadValue: field.OmitValueType{}, Detail: failure.Error()}
	}
	return field.TypeInvalid(field.NewPath(withoutGoNames(mismatch.Field)), field.OmitValueType{}, "must be "+describeType(mismatch.Type)+", not a JSON "+mismatch.Value)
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
		if t.Elem().Kind() == reflect.Uint8 {
			return "base64 text"
		}
		return "a list"
	case reflect.String:
		return "a string (put it in quotes)"
	case reflect.Bool:
		return "true or false, without quotes"
	default:
		return "a number of type " + t.Kind().String() + ", without quotes"
	}
}
