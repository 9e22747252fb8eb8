package addonbundle

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"
	jsonfields "k8s.io/apimachinery/third_party/forked/golang/json"
	"k8s.io/client-go/kubernetes/scheme"
	strictjson "sigs.k8s.io/json"
)

// goType returns the struct type of a built-in kind, or nil.
func goType(kind schema.GroupVersionKind) reflect.Type {
	typed, err := scheme.Scheme.New(kind)
	if err != nil {
		return nil
	}
	return reflect.TypeOf(typed).Elem()
}

// scalarType is what a field takes. The values are the words that follow | in a reference.
type scalarType string

const (
	typeText      scalarType = ""
	typeInt       scalarType = "int"
	typeBool      scalarType = "bool"
	typeIntOrText scalarType = "int or text"
)

func (t scalarType) convert(text string) (any, bool) {
	word := strings.TrimSpace(text)
	switch t {
	case typeBool:
		return strings.EqualFold(word, "true"), strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
	case typeInt, typeIntOrText:
		if number, err := strconv.ParseInt(word, 10, 64); err == nil {
			return number, true
		}
	}
	return text, t != typeInt
}

func (t scalarType) describe() string {
	if t == typeBool {
		return "true or false"
	}
	return "a whole number"
}

func scalarTypeAt(root reflect.Type, path []string) scalarType {
	at := typeAt(root, path)
	switch {
	case at == nil:
		return typeText
	case at == reflect.TypeFor[intstr.IntOrString]():
		return typeIntOrText
	case at.Kind() == reflect.Bool:
		return typeBool
	case at.Kind() == reflect.Int32, at.Kind() == reflect.Int64:
		return typeInt
	}
	return typeText
}

// typeAt follows JSON field names and list indexes. It returns nil where the type is not known.
func typeAt(at reflect.Type, path []string) reflect.Type {
	for _, step := range path {
		switch {
		case at == nil:
			return nil
		case at.Kind() == reflect.Slice, at.Kind() == reflect.Map:
			at = at.Elem()
		default:
			var err error
			if at, _, _, err = jsonfields.LookupPatchMetadataForStruct(at, step); err != nil {
				return nil
			}
		}
		if at.Kind() == reflect.Pointer {
			at = at.Elem()
		}
	}
	return at
}

// CheckTypes finds what the API server would refuse in objects of built-in kinds.
// An unknown field is only a warning, because the cluster may be newer than this build.
func CheckTypes(objects []*Object) Findings {
	var found Findings
	for _, object := range objects {
		if root := goType(object.GroupVersionKind()); root != nil {
			found.checkType(object, reflect.New(root).Interface())
		}
	}
	return found
}

func (f *Findings) checkType(object *Object, typed any) {
	var unknown []error
	text, err := json.Marshal(object.Object)
	if err == nil {
		unknown, err = strictjson.UnmarshalStrict(text, typed, strictjson.DisallowUnknownFields)
	}
	for _, err := range unknown {
		if fault, ok := errors.AsType[strictjson.FieldError](err); ok {
			f.warn(object.at(fault.FieldPath()), "%s has the unknown field %s, which the cluster is likely to refuse: check its spelling and indentation", object, fault.FieldPath())
		}
	}
	if err == nil {
		return
	}
	// The strict decoder's error types are private, so the standard one is asked to fail in the same place.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(text, typed)); ok {
		path := jsonPath(mismatch.Field)
		f.refuse(object.at(path), "%s of %s must be %s", path, object, describeType(mismatch.Type))
		return
	}
	f.refuse(object.Position, "%s is not valid: %v", object, err)
}

// jsonPath drops the names of inlined structs, which the decoder counts as steps.
func jsonPath(path string) string {
	var steps []string
	for step := range strings.SplitSeq(path, ".") {
		if step != "" && (step[0] < 'A' || step[0] > 'Z') {
			steps = append(steps, step)
		}
	}
	return strings.Join(steps, ".")
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text: put it in quotes"
	case reflect.Bool:
		return "true or false, without quotes"
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "base64 text"
		}
		return "a list"
	default:
		return "a whole number that fits " + t.Kind().String() + ", without quotes"
	}
}
