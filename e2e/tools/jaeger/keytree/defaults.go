package keytree

import (
	"encoding"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"
)

// defaults writes a value as it would stand in a configuration. It returns nil for a zero value.
func defaults(value reflect.Value) any {
	switch {
	case value.IsZero():
		return nil
	case isOptional(value.Type()):
		addressable := reflect.New(value.Type())
		addressable.Elem().Set(value)
		return defaults(call(addressable, "GetOrInsertDefault"))
	case value.Kind() == reflect.Pointer:
		content := defaults(value.Elem())
		if content == nil && value.Elem().Kind() == reflect.Struct {
			return map[string]any{}
		}
		return content
	case value.Kind() == reflect.Slice:
		var items []any
		for _, item := range value.Seq2() {
			items = append(items, defaults(item))
		}
		return nilIfEmpty(items, len(items))
	case value.Kind() == reflect.Map:
		return nilIfEmpty(value.Interface(), value.Len())
	case value.Kind() == reflect.String:
		// Badger's directories lie beside the running program, which here is the generator.
		if program, _ := os.Executable(); strings.HasPrefix(value.String(), filepath.Dir(program)) {
			return nil
		}
		return value.String()
	}
	addressable := reflect.New(value.Type())
	addressable.Elem().Set(value)
	switch typed := addressable.Interface().(type) {
	case *time.Duration:
		return typed.String()
	case encoding.TextMarshaler:
		text, _ := typed.MarshalText()
		return string(text)
	}
	if value.Kind() == reflect.Struct {
		fields := fieldDefaults(value)
		return nilIfEmpty(fields, len(fields))
	}
	return value.Interface()
}

func fieldDefaults(of reflect.Value) map[string]any {
	fields := map[string]any{}
	for field, value := range of.Fields() {
		switch key := keyOf(field); key {
		case skipped, remaining:
		case squashed:
			maps.Copy(fields, fieldDefaults(value))
		default:
			if content := defaults(value); content != nil {
				fields[key] = content
			}
		}
	}
	return fields
}

func nilIfEmpty(content any, length int) any {
	if length == 0 {
		return nil
	}
	return content
}

// filledOnDecoding returns the defaults that a struct's Unmarshal method gives a block once its key appears.
// The storage backends get theirs in this way.
func (d *describer) filledOnDecoding(parent reflect.Type, field reflect.StructField, key string) map[string]any {
	if !hasMethod(parent, "Unmarshal") || field.Type.Kind() != reflect.Pointer || field.Type.Elem().Kind() != reflect.Struct {
		return nil
	}
	decoded := reflect.New(parent)
	if err := d.Decode(map[string]any{key: nil}, decoded.Interface()); err != nil {
		d.fail("decoding %s with the key %s: %w", parent, key, err)
	}
	filled, _ := defaults(decoded.Elem().FieldByIndex(field.Index)).(map[string]any)
	return filled
}
