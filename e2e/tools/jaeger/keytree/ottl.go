package keytree

import (
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Context is one kind of data that an OTTL condition can be about.
type Context struct {
	// Section and Key lead to the filter processor's conditions for it.
	Section, Key string
	// Functions is a slice of ottl.Factory.
	Functions any
}

type language struct {
	Functions map[string]*function  `json:"functions"`
	Contexts  map[string]vocabulary `json:"contexts"`
}

type function struct {
	Parameters []string `json:"parameters,omitempty"`
	Only       []string `json:"only,omitempty"`
}

type vocabulary struct {
	Paths []string `json:"paths"`
	Enums []string `json:"enums,omitempty"`
}

var (
	segmentName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	enumName    = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)
)

// language finds paths and enums by offering the real parser every string in the source of its contexts.
func (d *describer) language() language {
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(sourceOf(reflect.ValueOf(d.InLanguage))), "contexts", "internal", "ctx*", "*.go"))
	words := d.stringsIn(slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") })...)

	result := language{Functions: map[string]*function{}, Contexts: map[string]vocabulary{}}
	for _, name := range slices.Sorted(maps.Keys(d.Contexts)) {
		context := d.Contexts[name]
		known := vocabulary{Paths: d.paths(context, "", words)}
		if len(known.Paths) == 0 {
			d.fail("found no OTTL path in the context %s", name)
		}
		for _, word := range words {
			if enumName.MatchString(word) && d.parse(context, word) == nil {
				known.Enums = append(known.Enums, word)
			}
		}
		result.Contexts[name] = known
		for _, factory := range reflect.ValueOf(context.Functions).Seq2() {
			called := call(factory, "Name").String()
			if result.Functions[called] == nil {
				result.Functions[called] = &function{Parameters: parameters(call(factory, "CreateDefaultArguments"))}
			}
			result.Functions[called].Only = append(result.Functions[called].Only, name)
		}
	}
	for _, described := range result.Functions {
		if len(described.Only) == len(d.Contexts) {
			described.Only = nil
		}
	}
	return result
}

// paths lists the paths that start with a prefix. One that takes an index ends in brackets.
func (d *describer) paths(context Context, prefix string, words []string) []string {
	var paths []string
	for _, word := range words {
		if !segmentName.MatchString(word) || word == "nil" {
			continue
		}
		path := prefix + word
		switch {
		case d.parse(context, path+`["a"]`) == nil:
			paths = append(paths, path+"[]")
		case d.parse(context, path) == nil:
			paths = append(paths, path)
		}
		// The parser complains of the last segment only if it expects one there.
		if err := d.parse(context, path+"."+nonsense); err != nil && strings.Contains(err.Error(), `segment "`+nonsense+`"`) {
			paths = append(paths, d.paths(context, path+".", words)...)
		}
	}
	return paths
}

// parse returns the filter processor's verdict on a condition about a value.
func (d *describer) parse(context Context, value string) error {
	config := d.Filter()
	for field, section := range reflect.ValueOf(config).Elem().Fields() {
		if keyOf(field) != context.Section {
			continue
		}
		for field, conditions := range section.Fields() {
			if keyOf(field) == context.Key {
				conditions.Set(reflect.ValueOf([]string{value + " == nil"}))
			}
		}
	}
	err, _ := reflect.TypeAssert[error](call(reflect.ValueOf(config), "Validate"))
	return err
}

// parameters describes each as "Name kind", with a question mark after an optional one.
func parameters(arguments reflect.Value) []string {
	if arguments.IsNil() {
		return nil
	}
	var described []string
	for field := range arguments.Elem().Type().Elem().Fields() {
		t, mark := field.Type, ""
		if isOptional(t) {
			t, mark = t.Field(0).Type, "?"
		}
		kind := "any"
		switch t.Kind() {
		case reflect.Slice:
			if kind = "list"; t.Elem().Kind() == reflect.Uint8 {
				kind = "bytes"
			}
		case reflect.String, reflect.Bool:
			kind = t.Kind().String()
		case reflect.Int64:
			kind = "int"
		default:
		}
		described = append(described, field.Name+" "+kind+mark)
	}
	return described
}
