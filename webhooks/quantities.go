package webhooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Quantities have no bound of their own, and comparing 1e999999999 with 1 computes for hours.
const (
	mostExponentDigits = 2
	mostDigits         = 40
)

// hasHugeNumber is a quick look for any number past those bounds, whether or not it is a quantity.
func hasHugeNumber(text []byte) bool {
	digits := 0
	for i, char := range text {
		if char < '0' || char > '9' {
			digits = 0
			continue
		}
		if digits++; digits > mostDigits {
			return true
		}
		if digits == mostExponentDigits+1 {
			before := bytes.TrimRight(text[:i+1-digits], "+-")
			if bytes.HasSuffix(before, []byte("e")) || bytes.HasSuffix(before, []byte("E")) {
				return true
			}
		}
	}
	return false
}

// reportQuantities refuses, by field, each bad quantity that decoding raw into obj would meet.
// The decoder itself names no field for them.
func reportQuantities(raw []byte, obj any, report *Report) (found bool) {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return false
	}
	before := len(report.Errors)
	walkQuantities(tree, reflect.TypeOf(obj), nil, report)
	return len(report.Errors) > before
}

func walkQuantities(value any, into reflect.Type, path *field.Path, report *Report) {
	fields, _ := value.(map[string]any)
	switch {
	case value == nil:
	case into == reflect.TypeFor[resource.Quantity]():
		if text := strings.TrimSpace(fmt.Sprint(value)); !isQuantity(text) {
			report.Invalid(path, text, "not a quantity: write one such as 500m, 2, 512Mi or 1Gi")
		}
	case into.Kind() == reflect.Pointer:
		walkQuantities(value, into.Elem(), path, report)
	case into.Kind() == reflect.Slice:
		items, _ := value.([]any)
		for i, item := range items {
			walkQuantities(item, into.Elem(), path.Index(i), report)
		}
	case into.Kind() == reflect.Map:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			walkQuantities(fields[key], into.Elem(), path.Child(key), report)
		}
	case into.Kind() == reflect.Struct:
		for member := range into.Fields() {
			if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
				walkQuantities(fields[name], member.Type, path.Child(name), report)
			} else if member.Anonymous {
				walkQuantities(value, member.Type, path, report)
			}
		}
	}
}

func isQuantity(text string) bool {
	if hasHugeNumber([]byte(text)) {
		return false
	}
	_, err := resource.ParseQuantity(text)
	return err == nil
}
