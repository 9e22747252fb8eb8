package strict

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

// These bound the length of a quantity. Kubernetes sets no bound of its own, and comparing 1e999999999
// with 1 takes hours.
const (
	mostExponentDigits = 2
	mostDigits         = 40
)

// HasHugeNumber reports whether text holds a number that is too long to handle as a quantity.
func HasHugeNumber(text []byte) bool {
	digits := 0
	for end := 0; end <= len(text); end++ {
		if end < len(text) && '0' <= text[end] && text[end] <= '9' {
			digits++
			continue
		}
		if digits > mostDigits || digits > mostExponentDigits && isExponent(text[:end-digits], text[end:]) {
			return true
		}
		digits = 0
	}
	return false
}

// isExponent reports whether the digits between before and after are the exponent of a number, as in 1e999. Digits
// that follow an e inside a longer word, such as a UID, are not.
func isExponent(before, after []byte) bool {
	inWord := func(char byte) bool { return char == '-' || 'a' <= char && char <= 'z' }
	before = bytes.TrimRight(before, "+-")
	if len(after) > 0 && inWord(after[0]) || !bytes.HasSuffix(before, []byte("e")) && !bytes.HasSuffix(before, []byte("E")) {
		return false
	}
	before = bytes.TrimRight(before[:len(before)-1], "0123456789.+-")
	return len(before) == 0 || !inWord(before[len(before)-1])
}

// badQuantities returns an error for each invalid quantity in text. The decoder's own error does not name the field.
func badQuantities(text []byte, into any) field.ErrorList {
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&tree) != nil {
		return nil
	}
	var errs field.ErrorList
	walkQuantities(tree, reflect.TypeOf(into), nil, &errs)
	return errs
}

func walkQuantities(value any, into reflect.Type, path *field.Path, errs *field.ErrorList) {
	fields, _ := value.(map[string]any)
	switch {
	case value == nil:
	case into == reflect.TypeFor[resource.Quantity]():
		if text := strings.TrimSpace(fmt.Sprint(value)); !isQuantity(text) {
			*errs = append(*errs, field.Invalid(path, text, "not a quantity: write one such as 500m, 2, 512Mi or 1Gi"))
		}
	case into.Kind() == reflect.Pointer:
		walkQuantities(value, into.Elem(), path, errs)
	case into.Kind() == reflect.Slice:
		items, _ := value.([]any)
		for i, item := range items {
			walkQuantities(item, into.Elem(), path.Index(i), errs)
		}
	case into.Kind() == reflect.Map:
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			walkQuantities(fields[key], into.Elem(), path.Child(key), errs)
		}
	case into.Kind() == reflect.Struct:
		keys := slices.Sorted(maps.Keys(fields))
		for member := range into.Fields() {
			if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
				// The standard decoder, which locate uses, ignores the case of a key.
				for _, key := range keys {
					if strings.EqualFold(key, name) {
						walkQuantities(fields[key], member.Type, path.Child(key), errs)
					}
				}
			} else if member.Anonymous {
				walkQuantities(value, member.Type, path, errs)
			}
		}
	}
}

func isQuantity(text string) bool {
	if HasHugeNumber([]byte(text)) {
		return false
	}
	_, err := resource.ParseQuantity(text)
	return err == nil
}
