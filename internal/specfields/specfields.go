// Package specfields lists the fields of a kind's spec by reflection, so that a rule
// or a test that must cover every field also covers the one that is added next.
package specfields

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Field is one place in a Spec where a user can write a value.
type Field[Spec any] struct {
	// Path is the field's place, such as spec.query.image. Inside a list it holds [*].
	Path *field.Path
	// Declaration names the Go struct and its member, such as Component.Image.
	// A struct that is used in several places gives several Fields with one Declaration.
	Declaration string
	Tag         reflect.StructTag

	// route holds the index of the member to follow in each struct on the way.
	route []int
}

// Of lists the fields of Spec in the order of their declaration. It goes into the structs of Spec's own
// package, also through pointers and lists. Any other value, such as a corev1.Volume, counts as one field.
func Of[Spec any]() []Field[Spec] {
	return walk[Spec](reflect.TypeFor[Spec](), field.NewPath("spec"), nil)
}

func walk[Spec any](block reflect.Type, path *field.Path, route []int) []Field[Spec] {
	var fields []Field[Spec]
	for member := range block.Fields() {
		at, next := path, slices.Concat(route, member.Index)
		if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
			at = path.Child(name)
		}
		inner, innerAt := member.Type, at
		for ; inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice; inner = inner.Elem() {
			if inner.Kind() == reflect.Slice {
				innerAt = innerAt.Key("*")
			}
		}
		// A struct that encodes itself, such as a free-form block, has no fields that a user could name.
		if inner.Kind() == reflect.Struct && inner.PkgPath() == block.PkgPath() && !inner.Implements(reflect.TypeFor[json.Marshaler]()) {
			fields = append(fields, walk[Spec](inner, innerAt, next)...)
		} else {
			fields = append(fields, Field[Spec]{Path: at, Declaration: block.Name() + "." + member.Name, Tag: member.Tag, route: next})
		}
	}
	return fields
}

// Values returns what spec sets the field to, leaving zero values out.
// There can be several values only for a field inside a list.
func (f Field[Spec]) Values(spec *Spec) []any {
	return collect(nil, reflect.ValueOf(spec), f.route)
}

func collect(values []any, from reflect.Value, route []int) []any {
	switch {
	case len(route) == 0:
		if !from.IsZero() {
			values = append(values, from.Interface())
		}
	case from.Kind() == reflect.Struct:
		values = collect(values, from.Field(route[0]), route[1:])
	case from.Kind() == reflect.Slice:
		for i := range from.Len() {
			values = collect(values, from.Index(i), route)
		}
	case !from.IsNil():
		values = collect(values, from.Elem(), route)
	}
	return values
}

// Reach returns the field in spec so that it can be set. It fills nil pointers
// on the way, and takes the first item of a list, which it adds if need be.
func (f Field[Spec]) Reach(spec *Spec) reflect.Value {
	at := reflect.ValueOf(spec)
	for route := f.route; len(route) > 0; {
		switch at.Kind() {
		case reflect.Pointer:
			if at.IsNil() {
				at.Set(reflect.New(at.Type().Elem()))
			}
			at = at.Elem()
		case reflect.Slice:
			if at.Len() == 0 {
				at.Set(reflect.MakeSlice(at.Type(), 1, 1))
			}
			at = at.Index(0)
		default:
			at, route = at.Field(route[0]), route[1:]
		}
	}
	return at
}
