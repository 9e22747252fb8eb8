// Package keytree describes the configuration that a build of Jaeger takes, by reflection on its own structs.
// Usher's package internal/otel/keytree reads the description, and documents its format.
//
// It imports only the standard library, so it is quick to lint and works with any release of Jaeger.
package keytree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"strings"
)

const jaegerModule = "github.com/jaegertracing/jaeger"

// Program is the parts of Jaeger that are described.
type Program struct {
	// Factories is an otelcol.Factories.
	Factories any
	// Telemetry is the default configuration of service.telemetry.
	Telemetry any
	// Decode fills a struct as the program does when it reads its configuration.
	Decode func(settings map[string]any, into any) error
	// Filter returns a new default configuration of the filter processor.
	Filter func() any
	// InLanguage is any function at the root of the OTTL module. It leads to that module's source.
	InLanguage any
	Contexts   map[string]Context
}

type tree struct {
	Source     string                          `json:"source"`
	Components map[string]map[string]component `json:"components"`
	Telemetry  component                       `json:"telemetry"`
	Types      map[string]*namedType           `json:"types"`
	OTTL       language                        `json:"ottl"`
}

type component struct {
	Type     string   `json:"type"`
	Signals  []string `json:"signals,omitempty"`
	Defaults any      `json:"defaults,omitempty"`
}

// describer collects the named types that the components lead to.
type describer struct {
	Program
	types map[string]*namedType
	errs  []error
}

// Write prints the key tree as JSON. The same program always gives the same text.
func Write(out io.Writer, program Program) error {
	d := &describer{Program: program, types: map[string]*namedType{}}
	result := tree{Source: source(), Components: map[string]map[string]component{}, Types: d.types}
	for _, section := range []string{"Receivers", "Processors", "Exporters", "Connectors", "Extensions"} {
		components := map[string]component{}
		for name, factory := range reflect.ValueOf(program.Factories).FieldByName(section).Seq2() {
			described := d.component(call(factory, "CreateDefaultConfig").Elem())
			described.Signals = signals(factory)
			components[fmt.Sprint(name)] = described
		}
		result.Components[strings.ToLower(section)] = components
	}
	result.Telemetry = d.component(reflect.ValueOf(program.Telemetry))
	result.OTTL = d.language()
	if err := errors.Join(d.errs...); err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

func (d *describer) component(config reflect.Value) component {
	config = reflect.Indirect(config)
	return component{Type: d.describe(config.Type()), Defaults: defaults(config)}
}

func (d *describer) fail(format string, args ...any) {
	d.errs = append(d.errs, fmt.Errorf(format, args...))
}

// signals lists what a component carries. A connector's entries name two signals, as in traces>metrics.
func signals(factory reflect.Value) []string {
	all := []string{"Traces", "Metrics", "Logs"}
	var carried []string
	add := func(method, name string) {
		if factory.MethodByName(method).IsValid() && !call(factory, method).IsZero() {
			carried = append(carried, strings.ToLower(name))
		}
	}
	for _, from := range all {
		add(from+"Stability", from)
		for _, to := range all {
			add(from+"To"+to+"Stability", from+">"+to)
		}
	}
	return carried
}

func source() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == jaegerModule {
				return module.Path + " " + module.Version
			}
		}
	}
	return jaegerModule
}

// call calls a method without arguments, and returns its first result.
func call(receiver reflect.Value, method string) reflect.Value {
	return receiver.MethodByName(method).Call(nil)[0]
}
