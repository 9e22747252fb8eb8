package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/otel"
)

const (
	// These are Jaeger v1's defaults. They apply when only one of collector.queue-size and collector.num-workers is set.
	defaultQueueSize = 2000
	defaultWorkers   = 50
	// defaultBatchSize is the batch processor's own default.
	defaultBatchSize = 8192
)

func (b *builder) receivers() []otel.Component {
	if len(b.config.Receivers) == 0 {
		// Jaeger does not start without a pipeline, even in a process that only serves queries.
		return []otel.Component{otel.Nop{}}
	}
	return otel.ComponentsIn(b.config.Receivers)
}

// processors returns the processors in the order in which spans go through them.
func (b *builder) processors() []otel.Component {
	if b.process.Place == options.InQuery {
		return nil
	}
	var processors []otel.Component
	if actions := b.tagActions(); len(actions) > 0 {
		processors = append(processors, otel.Attributes{Actions: actions})
	}
	if b.process.Adaptive {
		processors = append(processors, otel.Generic{TypeName: "adaptive_sampling", Settings: otel.Tree{}})
	}
	var batch otel.Batch
	if queue := b.queue(); queue != nil {
		// The queue refuses a batch that is larger than itself.
		batch = otel.Batch{Size: new(min(queue.Size, defaultBatchSize)), MaxSize: new(queue.Size)}
	}
	return append(processors, batch)
}

// tagActions adds the tags of collector.tags and agent.tags to each span that lacks them.
func (b *builder) tagActions() []otel.AttributeAction {
	var actions []otel.AttributeAction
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
			actions = append(actions, otel.AttributeAction{Action: "insert", Key: otel.Text(key), Value: rewrite(tags[key])})
		}
	}
	return actions
}

// queue returns the exporter's queue, or nil if no option asks for one. It counts spans, as Jaeger v1's queue did.
func (b *builder) queue() *otel.Queue {
	if !b.options.Has("collector.queue-size") && !b.options.Has("collector.num-workers") {
		return nil
	}
	return &otel.Queue{
		Enabled: true, Sizer: "items", BlockWhenFull: true,
		Size:      cmp.Or(b.options.Int("collector.queue-size"), defaultQueueSize),
		Consumers: cmp.Or(b.options.Int("collector.num-workers"), defaultWorkers),
	}
}

// storageExporter writes spans to a backend of the jaeger_storage extension.
type storageExporter struct {
	Backend string      `yaml:"trace_storage"`
	Queue   *otel.Queue `yaml:"queue,omitempty"`
}

// Type implements otel.Component.
func (storageExporter) Type() string { return "jaeger_storage_exporter" }

func (b *builder) exporter() otel.Component {
	switch {
	case b.process.Place == options.InQuery:
		return otel.Nop{}
	case b.process.Place == options.InAgent:
		return b.collectorExporter()
	case !b.settings.Stores(b.process):
		return b.kafkaExporter()
	}
	return storageExporter{Backend: primary, Queue: b.queue()}
}

// collectorExporter sends an agent's spans to the collectors. Their Service is headless,
// so the agent dials the pods themselves and must use the pods' port, not the Service's.
func (b *builder) collectorExporter() otel.Component {
	receiver := b.settings.Receiver()
	listener, _ := receiver.Listener(settings.PortOTLPGRPC)
	listener.Host = b.settings.Names.Collectors()
	// Jaeger 2.12 knows this exporter only by its older name.
	return otel.Generic{TypeName: "otlp", Settings: otel.OTLPGRPC{
		Endpoint: "dns:///" + listener.Endpoint(),
		Balancer: "round_robin",
		TLS:      otel.ClientTLS{Plaintext: !receiver.Options.TLS("collector.otlp.grpc.")},
	}}
}
