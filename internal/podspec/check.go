package podspec

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// setFields counts the members of a union type that are set.
func setFields(union any) int {
	total := 0
	for _, member := range reflect.ValueOf(union).Fields() {
		if !member.IsZero() {
			total++
		}
	}
	return total
}

// invalid turns the messages of one of apimachinery's Is functions into an error.
func invalid(path *field.Path, value any, messages []string) field.ErrorList {
	if len(messages) == 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, value, strings.Join(messages, "; "))}
}

func required(value string, path *field.Path) field.ErrorList {
	if value != "" {
		return nil
	}
	return field.ErrorList{field.Required(path, "must not be empty")}
}

// optionalLabel checks a DNS label, such as a namespace's name. Empty is allowed.
func optionalLabel(value string, path *field.Path) field.ErrorList {
	if value == "" {
		return nil
	}
	return invalid(path, value, validation.IsDNS1123Label(value))
}

func count(set ...bool) int {
	total := 0
	for _, is := range set {
		if is {
			total++
		}
	}
	return total
}

func sortedKeys[K cmp.Ordered, V any](values map[K]V) []K {
	if len(values) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(values))
}
