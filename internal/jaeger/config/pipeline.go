package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

const (
	// Jaeger v1's queue, for an option that is set without its partner.
	defaultQueueSize = 2000
	defaultWorkers   = 50
	// defaultBatchSize is the batch processor's own.
	defaultBatchSize = 8192
)

// addProcessors returns their names in the order of processing.
func (b *builder) addProcessors() []string {
	if b.process.Place == options.InQuery {
		return nil
	}
	var order []string
	add := func(name string, processor Tree) {
		b.config.Processors[name] = processor
		order = append(order, name)
	}
	if actions := b.tagActions(); len(actions) > 0 {
		add("attributes", Tree{"actions": actions})
	}
	if b.process.Adaptive {
		add("adaptive_sampling", Tree{})
	}
	batch := Tree{}
	if size, queued := b.queueSize(); queued {
		// The queue refuses a batch that is larger than itself.
		batch = Tree{"send_batch_size": min(size, defaultBatchSize), "send_batch_max_size": size}
	}
	add("batch", batch)
	return order
}

func (b *builder) tagActions() []any {
	var actions []any
	for _, value := range b.values {
		if value.Option.Block != options.Attributes {
			continue
		}
		typed, rewrite := value.Typed, tagValue
		if value.Pending() {
			_, typed, _ = value.Option.Type.Parse(value.Text)
			rewrite = func(text string) string { return references(text) + asText }
		}
		tags, _ := typed.(map[string]string)
		for _, key := range slices.Sorted(maps.Keys(tags)) {
			actions = append(actions, Tree{"action": "insert", "key": escape(key), "value": rewrite(tags[key])})
		}
	}
	return actions
}

func (b *builder) queueSize() (size int64, asked bool) {
	return cmp.Or(b.options.Int("collector.queue-size"), defaultQueueSize), b.options.Has("collector.queue-size") || b.options.Has("collector.num-workers")
}

func (b *builder) addExporter() {
	name, queueKey, exporter := "jaeger_storage_exporter", "queue", Tree{"trace_storage": primary}
	switch {
	case b.process.Place == options.InQuery:
		name, exporter = "nop", Tree{}
	case b.process.Place == options.InAgent:
		name, exporter = "otlp", b.collectorClient()
	case !b.settings.Stores(b.process):
		name, queueKey, exporter = "kafka", "sending_queue", b.kafkaExporter()
	}
	if size, queued := b.queueSize(); queued {
		exporter[queueKey] = Tree{
			"enabled": true, "sizer": "items", "block_on_overflow": true,
			"queue_size": size, "num_consumers": cmp.Or(b.options.Int("collector.num-workers"), defaultWorkers),
		}
	}
	b.config.Exporters[name] = exporter
}

// collectorClient dials the pods behind the headless Service, so it needs their own port.
func (b *builder) collectorClient() Tree {
	receiver := b.settings.Receiver()
	listener, _ := receiver.Listener(settings.PortOTLPGRPC)
	listener.Host = b.settings.Names.Collectors()
	return Tree{
		"endpoint":      "dns:///" + listener.Endpoint(),
		"balancer_name": "round_robin",
		"tls":           Tree{"insecure": !receiver.Options.TLS("collector.otlp.grpc.")},
	}
}
