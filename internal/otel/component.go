package otel

import "strings"

// Component is the settings of one receiver, processor, exporter or extension.
type Component interface {
	// Type is the collector's name for this sort of component.
	Type() string
}

// Named tells several components of one type apart.
type Named struct {
	Name string
	Component
}

// Generic is a component whose type is not tied to a struct of this package.
type Generic struct {
	TypeName string
	// Settings is a Tree or a struct.
	Settings any
}

// Type implements Component.
func (g Generic) Type() string { return g.TypeName }

// ID is the name by which a configuration refers to a component: its type, or type/name.
func ID(component Component) string {
	if named, ok := component.(Named); ok {
		return named.Type() + "/" + named.Name
	}
	return component.Type()
}

// TypeOf returns the type in the ID of a component, or the signal in the ID of a pipeline.
func TypeOf(id string) string {
	kind, _, _ := strings.Cut(id, "/")
	return kind
}

// ComponentsIn lists the components that a section defines, sorted by ID.
func ComponentsIn(section Tree) []Component {
	var components []Component
	for _, id := range section.Keys() {
		var component Component = Generic{TypeName: TypeOf(id), Settings: section[id]}
		if _, name, named := strings.Cut(id, "/"); named {
			component = Named{Name: name, Component: component}
		}
		components = append(components, component)
	}
	return components
}

// settingsOf returns what is written under a component's ID.
func settingsOf(component Component) any {
	switch component := component.(type) {
	case Named:
		return settingsOf(component.Component)
	case Generic:
		return component.Settings
	}
	return component
}

// Nop is a receiver or an exporter that does nothing.
type Nop struct{}

// Type implements Component.
func (Nop) Type() string { return "nop" }
