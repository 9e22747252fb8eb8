// Package config writes the Jaeger v2 configuration of one process. The frame is typed;
// the settings inside each component come from the option table.
package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

// Config is a Jaeger v2 configuration file.
type Config struct {
	Extensions Tree    `yaml:"extensions"`
	Receivers  Tree    `yaml:"receivers"`
	Processors Tree    `yaml:"processors,omitempty"`
	Connectors Tree    `yaml:"connectors,omitempty"`
	Exporters  Tree    `yaml:"exporters"`
	Service    Service `yaml:"service"`
}

// Service says which components run.
type Service struct {
	Extensions []string            `yaml:"extensions"`
	Pipelines  map[string]Pipeline `yaml:"pipelines"`
	Telemetry  Tree                `yaml:"telemetry"`
}

// Pipeline leads data from receivers to exporters.
type Pipeline struct {
	Receivers  []string `yaml:"receivers"`
	Processors []string `yaml:"processors,omitempty"`
	Exporters  []string `yaml:"exporters"`
}

// File is the text of a configuration.
type File struct {
	Text string
	// Sensitive is true if the text may hold a credential, and so belongs in a Secret.
	Sensitive bool
}

// Write returns the configuration of a process, with its overlay merged in.
func Write(s *settings.Settings, p *settings.Process) (File, error) {
	b := build(s, p)
	b.config.merge(p.Overlay)

	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(b.config); err != nil {
		return File{}, fmt.Errorf("writing the configuration of %s: %w", p.Place, err)
	}
	if err := encoder.Close(); err != nil {
		return File{}, fmt.Errorf("writing the configuration of %s: %w", p.Place, err)
	}
	sensitive := slices.ContainsFunc(b.values, func(value options.Value) bool { return value.Sensitive })
	return File{Text: text.String(), Sensitive: sensitive || holdsCredential(p.Overlay)}, nil
}

type builder struct {
	settings *settings.Settings
	process  *settings.Process
	options  options.Set
	values   []options.Value
	config   Config
}

func build(s *settings.Settings, p *settings.Process) *builder {
	b := &builder{settings: s, process: p, options: p.Options, values: p.Options.Sorted()}
	b.config = Config{Extensions: Tree{}, Receivers: Tree{}, Processors: Tree{}, Connectors: Tree{}, Exporters: Tree{}}
	b.config.Extensions.set("healthcheckv2.use_v2", true)
	b.addStorage()
	b.addQuery()
	b.addSampling()
	b.addServers()
	processors := b.addProcessors()
	b.addKafkaReceiver()
	b.addExporter()
	if len(b.config.Receivers) == 0 {
		// Jaeger does not start without a pipeline.
		b.config.Receivers["nop"] = Tree{}
	}
	b.config.Service = Service{
		Extensions: b.config.Extensions.names(),
		Pipelines:  map[string]Pipeline{"traces": {Receivers: b.config.Receivers.names(), Processors: processors, Exporters: b.config.Exporters.names()}},
		Telemetry:  b.telemetry(),
	}
	return b
}

// block copies the options of one block into a new tree.
func (b *builder) block(block options.Block) Tree {
	tree := Tree{}
	for _, value := range b.values {
		if value.Option.Block == block && !value.Option.Derived {
			for _, key := range value.Option.Keys {
				tree.set(key, encode(value))
			}
		}
	}
	return tree
}

func (b *builder) telemetry() Tree {
	logs := b.block(options.Logs)
	logs.setDefault("encoding", "json")
	admin, _ := b.process.Listener(settings.PortAdmin)
	reader := Tree{}
	reader.set("pull.exporter.prometheus", Tree{"host": admin.Host, "port": admin.Port})
	metrics := Tree{"level": "detailed", "readers": []any{reader}}
	if b.options.Text("metrics-backend") == "none" {
		metrics = Tree{"level": "none"}
	}
	return Tree{"logs": logs, "metrics": metrics}
}

// section returns the tree that holds a block, and the block's path inside it.
func (c *Config) section(block options.Block) (Tree, string) {
	name, rest, _ := strings.Cut(string(block), ".")
	return c.components()[name], rest
}

func (c *Config) components() map[string]Tree {
	return map[string]Tree{"extensions": c.Extensions, "receivers": c.Receivers, "processors": c.Processors, "connectors": c.Connectors, "exporters": c.Exporters}
}

func (b *builder) put(block options.Block, content Tree) {
	section, path := b.config.section(block)
	section.set(path, content)
}
