package otel

import (
	"reflect"
	"strings"
)

// TreeOf copies a struct or a Tree into a Tree that holds no structs, so that single settings can be read and changed.
// It follows the yaml tags as the encoder does. Going through text instead would slow down every reconcile of a Jaeger.
func TreeOf(settings any) Tree {
	tree, _ := untyped(settings).(Tree)
	return tree
}

// asTrees returns a copy in which the settings of every component are a Tree.
func (s Sections) asTrees() Sections {
	return Sections{
		Extensions: TreeOf(s.Extensions), Receivers: TreeOf(s.Receivers), Processors: TreeOf(s.Processors),
		Connectors: TreeOf(s.Connectors), Exporters: TreeOf(s.Exporters),
	}
}

// untyped turns structs and maps into Trees, and slices into []any. Other values keep their types,
// so a Text is still escaped when it is written.
func untyped(content any) any {
	switch value := reflect.Indirect(reflect.ValueOf(content)); value.Kind() {
	case reflect.Invalid:
		return nil
	case reflect.Struct:
		tree := Tree{}
		copyFields(value, tree)
		return tree
	case reflect.Map:
		tree := make(Tree, value.Len())
		for key, item := range value.Seq2() {
			tree[key.String()] = untyped(item.Interface())
		}
		return tree
	case reflect.Slice:
		items := make([]any, value.Len())
		for i := range items {
			items[i] = untyped(value.Index(i).Interface())
		}
		return items
	default:
		return value.Interface()
	}
}

func copyFields(from reflect.Value, to Tree) {
	for field, value := range from.Fields() {
		key, flags, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(flags, "inline"):
			copyFields(value, to)
		case !strings.Contains(flags, "omitempty") || !isEmpty(value):
			to[key] = untyped(value.Interface())
		}
	}
}

// isEmpty reports whether omitempty leaves a value out.
func isEmpty(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Slice, reflect.Map:
		return value.Len() == 0
	case reflect.Struct:
		for _, field := range value.Fields() {
			if !isEmpty(field) {
				return false
			}
		}
		return true
	default:
		return value.IsZero()
	}
}
