package podspec

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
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

// ValidateRange checks a number that may be absent.
func ValidateRange[N int | int32 | int64](value *N, least, most N, path *field.Path) field.ErrorList {
	switch {
	case value == nil:
		return nil
	case *value < least:
		return field.ErrorList{field.Invalid(path, int64(*value), fmt.Sprintf("must be at least %d", least))}
	case *value > most:
		return field.ErrorList{field.Invalid(path, int64(*value), fmt.Sprintf("must be at most %d", most))}
	}
	return nil
}

// oneOf checks a word of a core type. Listing "" among the known words makes it optional.
func oneOf[W ~string](value W, path *field.Path, known ...W) field.ErrorList {
	if slices.Contains(known, value) {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(known), func(word W) bool { return word == "" })
	return field.ErrorList{field.Invalid(path, string(value), suggest.OneOf(string(value), named))}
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
