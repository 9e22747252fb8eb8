package options

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Value is the value of one option.
type Value struct {
	Option *Option
	// Path is where the value was written. It is nil for a value that Usher supplies.
	Path *field.Path
	// Text is the value as flag text. While Typed is nil, it holds $(VARIABLE) references.
	Text string
	// Typed is a string, bool, int64, float64, time.Duration, []string, map[string]string or Address.
	Typed any
	// Sensitive is true for a credential, and for anything that was read from a Secret.
	Sensitive bool
}

// Pending reports whether the value refers to a variable that only the running pod knows.
func (v Value) Pending() bool {
	return v.Typed == nil
}

func (v *Value) parse() error {
	stored, typed, err := v.Option.Type.Parse(v.Text)
	if err != nil {
		return err
	}
	v.Text, v.Typed = stored, typed
	v.Sensitive = v.Sensitive || HoldsLogin(stored)
	return nil
}

// Set maps the current names of options to their values. Its getters return the zero
// value for an option that is absent or pending, and panic on a name that is not in the table.
type Set map[string]Value

func mustLookup(name string) *Option {
	option, ok := Lookup(name)
	if !ok {
		panic(fmt.Sprintf("option %q is not in the table", name))
	}
	return option
}

func get[T any](s Set, name string) T {
	value, _ := s[mustLookup(name).Name].Typed.(T)
	return value
}

// Has reports whether an option is set.
func (s Set) Has(name string) bool {
	_, set := s[mustLookup(name).Name]
	return set
}

// Text returns a textual option.
func (s Set) Text(name string) string { return get[string](s, name) }

// Bool returns a boolean option.
func (s Set) Bool(name string) bool { return get[bool](s, name) }

// Off reports whether a boolean option is set to false.
func (s Set) Off(name string) bool { return get[any](s, name) == any(false) }

// Int returns a whole-number option.
func (s Set) Int(name string) int64 { return get[int64](s, name) }

// Duration returns a duration option.
func (s Set) Duration(name string) time.Duration { return get[time.Duration](s, name) }

// List returns a comma-separated option.
func (s Set) List(name string) []string { return get[[]string](s, name) }

// Address returns a host-port option.
func (s Set) Address(name string) Address { return get[Address](s, name) }

// Sorted lists the values by name.
func (s Set) Sorted() []Value {
	return slices.SortedFunc(maps.Values(s), func(a, b Value) int { return strings.Compare(a.Option.Name, b.Option.Name) })
}

// Under lists the values whose names start with prefix, by name.
func (s Set) Under(prefix string) []Value {
	var values []Value
	for name, value := range s {
		if strings.HasPrefix(name, prefix) {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, func(a, b Value) int { return strings.Compare(a.Option.Name, b.Option.Name) })
	return values
}

// TLS reports whether TLS is on for a prefix such as "es.". Any TLS option turns it on unless tls.enabled is false.
func (s Set) TLS(prefix string) bool {
	return !s.Off(prefix+"tls.enabled") && len(s.Under(prefix+"tls.")) > 0
}

// Default sets an option that is absent. It panics if text is not a valid value.
func (s Set) Default(name, text string) {
	if s.Has(name) {
		return
	}
	value := Value{Option: mustLookup(name), Text: text}
	if err := value.parse(); err != nil {
		panic(fmt.Sprintf("default of option %s: %v", name, err))
	}
	s[name] = value
}

// Inherit gives an absent option the value of another.
func (s Set) Inherit(name, from string) {
	if value, set := s[mustLookup(from).Name]; set && !s.Has(name) {
		value.Option = mustLookup(name)
		s[name] = value
	}
}

// Assume sets an absent option to a reference to its own variable, such as $(ES_PASSWORD). It is for a Secret that
// could not be read, which probably has that key.
func (s Set) Assume(name string) {
	if option := mustLookup(name); !s.Has(name) {
		s[name] = Value{Option: option, Text: "$(" + option.Variable() + ")"}
	}
}
