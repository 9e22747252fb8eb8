// Package otel is the part of the OpenTelemetry Collector's configuration that Usher writes, as typed structs.
package otel

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Text is a value that came from a user. It is written with every $ doubled, so that the collector
// never expands it to a variable or to the content of a file. A plain string is written as it is.
type Text string

// MarshalYAML implements yaml.Marshaler.
func (t Text) MarshalYAML() (any, error) {
	return strings.ReplaceAll(string(t), "$", "$$"), nil
}

// Texts converts a list.
func Texts(values []string) []Text {
	texts := make([]Text, len(values))
	for i, value := range values {
		texts[i] = Text(value)
	}
	return texts
}

// Component is the configuration of one receiver, processor, exporter or extension.
type Component interface {
	// Type is the collector's name for this sort of component.
	Type() string
}

// Named tells several components of one type apart.
type Named struct {
	Name string
	Component
}

// MarshalYAML implements yaml.Marshaler.
func (n Named) MarshalYAML() (any, error) {
	return n.Component, nil
}

// ID is the name by which a configuration refers to a component.
func ID(component Component) string {
	if named, ok := component.(Named); ok {
		return named.Type() + "/" + named.Name
	}
	return component.Type()
}

// Pipeline is one path of a signal through a collector.
type Pipeline struct {
	// ID is the signal, and optionally a slash and a name.
	ID                    string
	Receivers, Processors []Component
	Exporter              Component
}

// Config is one collector's configuration. Pipelines hold their components,
// so none can be used without being defined, or defined without being used.
type Config struct {
	Extensions []Component
	Pipelines  []Pipeline
	Telemetry  Telemetry
}

type document struct {
	Extensions section `yaml:"extensions"`
	Receivers  section `yaml:"receivers"`
	Processors section `yaml:"processors"`
	Exporters  section `yaml:"exporters"`
	Service    service `yaml:"service"`
}

type service struct {
	Extensions []string          `yaml:"extensions,flow"`
	Pipelines  map[string]wiring `yaml:"pipelines"`
	Telemetry  Telemetry         `yaml:"telemetry"`
}

type wiring struct {
	Receivers  []string `yaml:"receivers,flow"`
	Processors []string `yaml:"processors,flow"`
	Exporters  []string `yaml:"exporters,flow"`
}

type section map[string]Component

func (s section) define(components ...Component) []string {
	ids := make([]string, len(components))
	for i, component := range components {
		ids[i] = ID(component)
		s[ids[i]] = component
	}
	return ids
}

// YAML is the text of the configuration file.
func (c Config) YAML() (string, error) {
	doc := document{Extensions: section{}, Receivers: section{}, Processors: section{}, Exporters: section{}}
	doc.Service = service{Extensions: doc.Extensions.define(c.Extensions...), Pipelines: map[string]wiring{}, Telemetry: c.Telemetry}
	for _, pipeline := range c.Pipelines {
		doc.Service.Pipelines[pipeline.ID] = wiring{
			Receivers:  doc.Receivers.define(pipeline.Receivers...),
			Processors: doc.Processors.define(pipeline.Processors...),
			Exporters:  doc.Exporters.define(pipeline.Exporter),
		}
	}
	return encode(doc)
}

func encode(value any) (string, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(value); err != nil {
		return "", fmt.Errorf("encoding the collector's configuration: %w", err)
	}
	return text.String(), encoder.Close()
}
