// Package otel models the configuration file of an OpenTelemetry Collector. Jaeger v2 is such a
// collector, so the Collector kind and the Jaeger kind both write their configuration with it.
//
// The structure of the file and the components that Usher configures are Go structs. Settings whose shape comes from a
// user or from Jaeger's option table are held in a Tree, which may stand wherever a struct may.
package otel

// Config is one configuration file. Make one with New.
type Config struct {
	Sections
	Service Service
}

// Sections define the components. Each maps the ID of a component to its settings, a struct or a Tree.
type Sections struct {
	Extensions Tree `yaml:"extensions"`
	Receivers  Tree `yaml:"receivers"`
	Processors Tree `yaml:"processors,omitempty"`
	Connectors Tree `yaml:"connectors,omitempty"`
	Exporters  Tree `yaml:"exporters"`
}

// ByName returns the sections under the names that they have in the file.
func (s Sections) ByName() map[string]Tree {
	return map[string]Tree{"extensions": s.Extensions, "receivers": s.Receivers, "processors": s.Processors, "connectors": s.Connectors, "exporters": s.Exporters}
}

// Service says which of the defined components run.
type Service struct {
	Extensions []string          `yaml:"extensions"`
	Pipelines  map[string]Wiring `yaml:"pipelines"`
	Telemetry  Tree              `yaml:"telemetry"`
}

// Wiring lists the IDs of the components in one pipeline.
type Wiring struct {
	Receivers  []string `yaml:"receivers"`
	Processors []string `yaml:"processors,omitempty"`
	Exporters  []string `yaml:"exporters"`
}

// Pipeline is one path of a signal through a collector. The processors run in the order given.
type Pipeline struct {
	// ID is the signal (logs, metrics or traces), optionally followed by a slash and a name.
	ID                               string
	Receivers, Processors, Exporters []Component
}

// New returns a configuration without components.
func New(telemetry Telemetry) *Config {
	return &Config{
		Sections: Sections{Extensions: Tree{}, Receivers: Tree{}, Processors: Tree{}, Connectors: Tree{}, Exporters: Tree{}},
		Service:  Service{Pipelines: map[string]Wiring{}, Telemetry: TreeOf(telemetry)},
	}
}

// AddExtensions defines extensions and turns them on.
func (c *Config) AddExtensions(extensions ...Component) {
	c.Service.Extensions = append(c.Service.Extensions, define(c.Extensions, extensions)...)
}

// AddPipeline adds a pipeline and defines its components, so none can be used without being defined.
// Pipelines that hold components with the same ID share one definition.
func (c *Config) AddPipeline(pipeline Pipeline) {
	c.Service.Pipelines[pipeline.ID] = Wiring{
		Receivers:  define(c.Receivers, pipeline.Receivers),
		Processors: define(c.Processors, pipeline.Processors),
		Exporters:  define(c.Exporters, pipeline.Exporters),
	}
}

func define(section Tree, components []Component) (ids []string) {
	for _, component := range components {
		id := ID(component)
		section[id] = settingsOf(component)
		ids = append(ids, id)
	}
	return ids
}

// Set stores a value as Tree.Set does. The path starts with the name of a section or with service.telemetry.
func (c *Config) Set(path string, value any) {
	c.root().Set(path, value)
}

// Get returns a value as Tree.Get does. The path starts with the name of a section or with service.telemetry.
func (c *Config) Get(path string) any {
	return c.root().Get(path)
}

// root is a view of the parts of c that are trees. It shares them with c.
func (c *Config) root() Tree {
	root := Tree{"service": Tree{"telemetry": c.Service.Telemetry}}
	for name, section := range c.ByName() {
		root[name] = section
	}
	return root
}
