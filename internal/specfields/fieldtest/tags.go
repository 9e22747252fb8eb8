package fieldtest

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/specfields"
)

// ExpectTagsEnforced fails for a validate tag in Spec that admission never applies, which
// happens when no rule calls fieldrules.Check on the struct in that place.
//
// Each field in turn gets a value that breaks its tag. admit must apply edit to a valid spec and
// return the errors. Where blocks exclude each other, it tries several specs and joins their errors.
func ExpectTagsEnforced[Spec any](t *testing.T, admit func(edit func(*Spec)) field.ErrorList) {
	t.Helper()
	for _, f := range specfields.Of[Spec]() {
		path := strings.ReplaceAll(f.Path.String(), "[*]", "[0]")
		for rule := range strings.SplitSeq(f.Tag.Get("validate"), ",") {
			if rule == "" || rule == "omitnil" || rule == "omitempty" {
				continue
			}
			bad, says := breaking(t, rule)
			errs := admit(func(spec *Spec) { set(f.Reach(spec), bad) })
			if !slices.ContainsFunc(errs, func(err *field.Error) bool { return err.Field == path && strings.Contains(err.Detail, says) }) {
				t.Errorf("%s: %v breaks %s and is not refused for it: call fieldrules.Check on the struct of %s where admission reads it", path, bad, rule, f.Declaration)
			}
		}
	}
}

// breaking returns a value that breaks a rule, and words that the refusal must hold.
func breaking(t *testing.T, rule string) (value any, says string) {
	t.Helper()
	name, param, _ := strings.Cut(rule, "=")
	bound, err := strconv.ParseInt(param, 10, 64)
	switch {
	case name == "min" && err == nil:
		return bound - 1, "at least " + param
	case name == "max" && err == nil:
		return bound + 1, "at most " + param
	case name == "oneof":
		return "no such word", "use one of"
	}
	t.Fatalf("the rule %s is new: give it a message in internal/fieldrules, and a case in internal/specfields/fieldtest/tags.go", rule)
	return nil, ""
}

func set(target reflect.Value, value any) {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	target.Set(reflect.ValueOf(value).Convert(target.Type()))
}
