// Package options is the one table of Jaeger v1 flags: their spellings, types, places and
// fates in Jaeger v2. Validation, rendering, suggestions and the reference page come from it.
package options

import (
	"slices"
	"strings"
	"sync"
)

// Fate is what Usher does with an option.
type Fate string

// The fates.
const (
	// Mapped options become Jaeger v2 configuration.
	Mapped Fate = "mapped"
	// Ignored options get a warning.
	Ignored Fate = "ignored"
	// Refused options make the resource invalid.
	Refused Fate = "refused"
)

// Family is the part of Jaeger that reads an option, which decides where the option may stand.
type Family string

// The families.
const (
	Shared        Family = "Every component"
	Collector     Family = "Collector"
	Sampling      Family = "Sampling"
	Query         Family = "Query"
	Tenancy       Family = "Multi-tenancy"
	Prometheus    Family = "Prometheus"
	Agent         Family = "Agent"
	Ingester      Family = "Ingester"
	Producer      Family = "Kafka producer"
	Consumer      Family = "Kafka consumer"
	Memory        Family = "Memory"
	Badger        Family = "Badger"
	Elasticsearch Family = "Elasticsearch and OpenSearch"
	Cassandra     Family = "Cassandra"
	GRPC          Family = "Remote gRPC storage"
)

// isBackend reports whether the family's options may stand in spec.storage.options.
func (f Family) isBackend() bool {
	return slices.Contains([]Family{Producer, Consumer, Memory, Badger, Elasticsearch, Cassandra, GRPC}, f)
}

// Option is one row of the table.
type Option struct {
	// Name is the flag of Jaeger 1.65, and Older holds its earlier spellings.
	Name   string
	Older  []string
	Family Family
	Type   *Type
	Fate   Fate
	// Access must be set for a mapped option. No other option reaches a pod.
	Access Access

	// Block is the v2 component that the option configures, and Keys are the paths inside it.
	Block Block
	Keys  []string
	// Derived marks an option whose value is not simply copied to its keys.
	Derived bool
	// Note is the reason for ignoring or refusing the option, or a remark on its mapping.
	Note string
	// Harmless is a value for which a refused option is merely ignored.
	Harmless string
	// Credential keeps the value out of ConfigMaps and messages.
	Credential bool
	// Newer marks an option that came after Jaeger 1.65, the last release that jaeger-operator ran.
	Newer bool
}

// Target lists the v2 keys that the option sets, or is empty.
func (o *Option) Target() string {
	paths := make([]string, len(o.Keys))
	for i, key := range o.Keys {
		paths[i] = strings.TrimSuffix(string(o.Block)+"."+key, ".")
	}
	return strings.Join(paths, ", ")
}

// Variable is the environment variable, and so the Secret key, that Jaeger v1 read for the option.
func (o *Option) Variable() string {
	return variableName(o.Name)
}

func variableName(flag string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == '-' {
			return '_'
		}
		return r
	}, strings.ToUpper(flag))
}

// SamplingTypeVariable set to adaptive turns adaptive sampling on. Jaeger v1 had no flag for it.
const SamplingTypeVariable = "SAMPLING_CONFIG_TYPE"

// IndexSelectors are the options that decide which indices the index cleaner finds. jaeger-operator's cleaner read
// them only from spec.storage.options, so one that is set elsewhere makes Usher's cleaner delete indices that it kept.
var IndexSelectors = []string{"es.index-prefix", "es.server-urls"}

type index struct {
	all        []*Option
	byName     map[string]*Option
	byVariable map[string]*Option
}

var table = sync.OnceValue(func() index {
	t := index{
		all:        slices.Concat(componentOptions(), storageOptions(), kafkaOptions()),
		byName:     map[string]*Option{},
		byVariable: map[string]*Option{},
	}
	for _, option := range t.all {
		for _, name := range append([]string{option.Name}, option.Older...) {
			t.byName[name], t.byVariable[variableName(name)] = option, option
		}
	}
	return t
})

// All returns the table. Callers must not change it.
func All() []*Option {
	return table().all
}

// Lookup finds an option by its name or an older spelling.
func Lookup(name string) (*Option, bool) {
	option, ok := table().byName[name]
	return option, ok
}

// ForVariable finds the option that a Secret key or an environment variable sets.
func ForVariable(name string) (*Option, bool) {
	option, ok := table().byVariable[name]
	return option, ok
}

// KnownSecretKey reports whether Usher reads a key of the storage or Kafka Secret.
func KnownSecretKey(key string) bool {
	option, ok := ForVariable(key)
	return ok && option.Fate == Mapped || key == SamplingTypeVariable
}
