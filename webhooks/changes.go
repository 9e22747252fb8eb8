package webhooks

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gomodules.xyz/jsonpatch/v2"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// change is one edit that the rules made, with its location in the JSON of the request.
type change struct {
	pointer string
	path    *field.Path
	// sent is the value in the request, or nil where a default fills a gap.
	sent  any
	value any
}

func (c change) operation() jsonpatch.Operation {
	if c.sent == nil {
		return jsonpatch.NewOperation("add", c.pointer, c.value)
	}
	return jsonpatch.NewOperation("replace", c.pointer, c.value)
}

// versions holds the value at one place in four JSON trees.
type versions struct {
	// before and after are the typed object, encoded before and after the call to Admit. The changes are found by
	// comparing these two. Comparing sent with after would also find the differences that encoding alone makes.
	before, after any
	// sent is the request's object and stored is the one that it replaces.
	sent, stored any
}

func (v versions) field(name string) versions {
	of := func(tree any) any {
		fields, _ := tree.(map[string]any)
		return fields[name]
	}
	return versions{of(v.before), of(v.after), of(v.sent), of(v.stored)}
}

func (v versions) item(index int) versions {
	of := func(tree any) any {
		if items, _ := tree.([]any); index < len(items) {
			return items[index]
		}
		return nil
	}
	return versions{of(v.before), of(v.after), of(v.sent), of(v.stored)}
}

// findChanges lists what Admit changed. It never yields a removal, and never
// rewrites a value that the request left as it was stored.
func findChanges(before, after, sent, stored []byte) ([]change, error) {
	if bytes.Equal(before, after) {
		return nil, nil
	}
	var trees [4]any
	for i, text := range [][]byte{before, after, sent, stored} {
		if text == nil {
			continue
		}
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&trees[i]); err != nil {
			return nil, fmt.Errorf("comparing the object with its defaulted form: %w", err)
		}
	}
	return versions{trees[0], trees[1], trees[2], trees[3]}.changes("", nil), nil
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

func (v versions) changes(pointer string, path *field.Path) []change {
	if v.after == nil || reflect.DeepEqual(v.before, v.after) {
		return nil
	}
	if v.sent == nil {
		return []change{{pointer: pointer, path: path, value: v.added()}}
	}
	var found []change
	switch after := v.after.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(after)) {
			found = append(found, v.field(name).changes(pointer+"/"+pointerEscaper.Replace(name), path.Child(name))...)
		}
		return found
	case []any:
		if sent, _ := v.sent.([]any); len(sent) == len(after) {
			for i := range after {
				found = append(found, v.item(i).changes(pointer+"/"+strconv.Itoa(i), path.Index(i))...)
			}
			return found
		}
	}
	if reflect.DeepEqual(v.sent, v.stored) || reflect.DeepEqual(v.sent, v.after) {
		return nil
	}
	return []change{{pointer: pointer, path: path, sent: v.sent, value: v.after}}
}

// added returns the value to add where the request has none. It leaves out the zero values that only the
// encoder wrote.
func (v versions) added() any {
	after, ok := v.after.(map[string]any)
	if !ok {
		return v.after
	}
	added := map[string]any{}
	for name := range after {
		if inner := v.field(name); !reflect.DeepEqual(inner.before, inner.after) {
			added[name] = inner.added()
		}
	}
	return added
}

// describe writes a JSON value for a warning.
func describe(value any) string {
	if text, ok := value.(string); ok {
		return strconv.Quote(printable(text))
	}
	return printable(fmt.Sprint(value))
}
