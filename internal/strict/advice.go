package strict

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/usher-operator/usher/internal/suggest"
)

// Advice says how to correct an unknown field. path is one that Decode returned for the struct that into points to.
func Advice(into any, path string) string {
	levels, name := descend(reflect.TypeOf(into), path)
	here := levels[len(levels)-1]
	names := slices.Sorted(maps.Keys(here))
	var homes string
	if below := slices.DeleteFunc(slices.Clone(names), func(inner string) bool { return fieldsOf(here[inner])[name] == nil }); len(below) > 0 {
		homes = "under " + strings.Join(below[:min(len(below), 3)], " or ")
	} else if slices.ContainsFunc(levels, func(above fields) bool { return above[name] != nil }) {
		homes = "further out"
	}
	return suggest.Field(name, names, homes)
}

// fields holds the types of a struct's members by their JSON names.
type fields map[string]reflect.Type

// fieldsOf looks through pointers and lists. It is empty for anything but a struct.
func fieldsOf(t reflect.Type) fields {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	found := fields{}
	if t.Kind() != reflect.Struct {
		return found
	}
	for member := range t.Fields() {
		if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" && name != "-" {
			found[name] = member.Type
		} else if member.Anonymous {
			maps.Copy(found, fieldsOf(member.Type))
		}
	}
	return found
}

// descend follows a path as far as the type knows it. It returns the structs on the way, and the rest of the path.
func descend(at reflect.Type, path string) (levels []fields, rest string) {
	for {
		levels = append(levels, fieldsOf(at))
		step, below, more := strings.Cut(path, ".")
		name, _, _ := strings.Cut(step, "[")
		if at = levels[len(levels)-1][name]; at == nil || !more {
			return levels, path
		}
		if path = below; at.Kind() == reflect.Map {
			at = at.Elem()
			_, path, _ = strings.Cut(below, ".")
		}
	}
}
