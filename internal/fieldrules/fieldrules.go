// Package fieldrules checks ranges and lists of allowed words with go-playground/validator,
// and reports what it finds as Kubernetes field errors.
//
// Usher's own structs carry their rules in validate tags, which Check reads. Kubernetes' structs cannot be tagged, so
// For registers their rules. A rule that applies only in some cases is given to CheckValue or Explained.
//
// The rules min, max and oneof have messages here. Add a case to fieldError before you use another rule.
package fieldrules

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
)

// shared is the program's only validator. It parses the rules of each struct type once.
var shared = newValidator()

func newValidator() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(func(member reflect.StructField) string {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		return name
	})
	return v
}

// Check applies the validate tags of a struct that stands at path.
//
// It checks only the struct's own fields, so each nested or embedded struct needs a call of its own. That lets
// admission skip a block that the rest of the spec leaves unused, which gets a warning and is never refused.
func Check[T any](block *T, path *field.Path) field.ErrorList {
	// The validator names a field by its route from the checked type, as in Probe.ProbeHandler.Exec.
	isNested := func(route []byte) bool { return bytes.Count(route, []byte(".")) > 1 }
	return fieldErrors(shared.StructFiltered(block, isNested), path)
}

// CheckValue applies a rule to one value. It is for a field whose rule depends on where its struct stands.
func CheckValue(value any, rule string, path *field.Path) field.ErrorList {
	return fieldErrors(shared.Var(value, rule), path)
}

// Explained is a rule with a message of its own, for a value whose fix takes more than naming the bound.
type Explained struct {
	Rule, Message string
}

// Check applies the rule to one value.
func (e Explained) Check(value any, path *field.Path) field.ErrorList {
	errs := CheckValue(value, e.Rule, path)
	for _, err := range errs {
		err.Detail = e.Message
	}
	return errs
}

// Tags maps the Go names of a struct's fields to the validate tags that they would carry.
type Tags map[string]string

// For registers the tags of a struct type from another module, and returns Check for that type.
// Call it once for each type, to initialise a package-level variable: the validator cannot take
// new rules while it is in use. It panics on an unknown field, which the validator would skip.
func For[T any](tags Tags) func(*T, *field.Path) field.ErrorList {
	typ := reflect.TypeFor[T]()
	for name := range tags {
		if member, found := typ.FieldByName(name); !found || len(member.Index) > 1 {
			panic(fmt.Sprintf("%s has no field %s of its own", typ, name))
		}
	}
	shared.RegisterStructValidationMapRules(tags, new(T))
	return Check[T]
}

func fieldErrors(err error, path *field.Path) field.ErrorList {
	if err == nil {
		return nil
	}
	failures, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return field.ErrorList{field.InternalError(path, err)}
	}
	errs := make(field.ErrorList, len(failures))
	for i, failure := range failures {
		at := path
		if name := failure.Field(); name != "" {
			at = path.Child(name)
		}
		errs[i] = fieldError(failure, at)
	}
	return errs
}

// fieldError turns one failure into a field error. The error carries the bad value, because an update may keep an
// error that the stored object already had, but may not swap one bad value for another.
func fieldError(failure validator.FieldError, at *field.Path) *field.Error {
	value := reflect.ValueOf(failure.Value())
	switch rule := failure.Tag(); {
	case rule == "min" && value.CanInt():
		return field.Invalid(at, value.Int(), "must be at least "+failure.Param())
	case rule == "max" && value.CanInt():
		return field.Invalid(at, value.Int(), "must be at most "+failure.Param())
	case rule == "oneof" && value.Kind() == reflect.String:
		return field.Invalid(at, value.String(), suggest.OneOf(value.String(), strings.Fields(failure.Param())))
	default:
		// Nothing is known about this value, so it may be a credential and is left out.
		return field.Invalid(at, field.OmitValueType{}, "breaks the rule "+strings.TrimSuffix(rule+"="+failure.Param(), "="))
	}
}
