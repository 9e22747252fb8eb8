// Package fieldtest holds the checks with which a kind's tests cover every field of its spec.
package fieldtest

import (
	"reflect"
	"testing"

	"github.com/usher-operator/usher/internal/specfields"
)

// ExpectClassified fails if a field of Spec has no row in table, or if a row has no field.
// The table's keys are specfields.Field.Declaration, and where tells the reader where to find it.
func ExpectClassified[Spec, Class any](t *testing.T, table map[string]Class, where string) {
	t.Helper()
	declared := map[string]bool{}
	for _, f := range specfields.Of[Spec]() {
		if _, classified := table[f.Declaration]; !classified && !declared[f.Declaration] {
			t.Errorf("nobody has said whether %s needs an access review: add the row %q to %s", f.Path, f.Declaration, where)
		}
		declared[f.Declaration] = true
	}
	for declaration := range table {
		if !declared[declaration] {
			t.Errorf("the spec has no field %s: remove or rename its row in %s", declaration, where)
		}
	}
}

// Change gives a field another value than it has. The value need not be valid.
func Change[Spec any](spec *Spec, f specfields.Field[Spec]) {
	change(f.Reach(spec))
}

func change(value reflect.Value) {
	switch value.Kind() {
	case reflect.Bool:
		value.SetBool(!value.Bool())
	case reflect.String:
		value.SetString(value.String() + "x")
	case reflect.Pointer:
		changed := reflect.New(value.Type().Elem())
		if !value.IsNil() {
			changed.Elem().Set(value.Elem())
		}
		change(changed.Elem())
		value.Set(changed)
	case reflect.Slice:
		value.Set(reflect.Append(value, reflect.Zero(value.Type().Elem())))
	case reflect.Map:
		key := reflect.New(value.Type().Key()).Elem()
		if value.IsNil() {
			value.Set(reflect.MakeMap(value.Type()))
		}
		for value.MapIndex(key).IsValid() {
			change(key)
		}
		value.SetMapIndex(key, reflect.Zero(value.Type().Elem()))
	case reflect.Struct:
		for member, inner := range value.Fields() {
			if member.IsExported() {
				change(inner)
				return
			}
		}
	default:
		value.SetInt(value.Int() + 1)
	}
}
