package config

import (
	"cmp"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/otel"
)

// These are Jaeger v1's defaults. With those of v2, the spans already in the topic would be skipped or unreadable.
const (
	DefaultTopic    = "jaeger-spans"
	DefaultEncoding = "protobuf"
	defaultGroup    = "jaeger-ingester"
)

// Jaeger v1 read these files when no option named others.
const (
	DefaultKerberosConfig = "/etc/krb5.conf"
	DefaultKeytab         = "/etc/security/kafka.keytab"
)

// topicListSince is the first minor release whose receiver takes traces.topics.
const topicListSince = 15

func (b *builder) addKafkaReceiver() {
	if b.process.Place != options.InIngester {
		return
	}
	receiver := b.kafkaClient(options.KafkaReceiver, "kafka.consumer.")
	receiver.SetDefault("group_id", defaultGroup)
	receiver.SetDefault("client_id", defaultGroup)
	if b.process.Since(topicListSince) {
		receiver.Set("traces.topics", []any{receiver.Get("traces.topic")})
		receiver.Remove("traces.topic")
	}
	b.put(options.KafkaReceiver, receiver)
}

func (b *builder) kafkaExporter() otel.Component {
	exporter := b.kafkaClient(options.KafkaExporter, "kafka.producer.")
	acks := map[string]int{"noack": 0, "local": 1, "all": -1}
	exporter.Set("producer.required_acks", acks[cmp.Or(b.options.Text("kafka.producer.required-acks"), "local")])
	codec, level := b.options.Text("kafka.producer.compression"), b.options.Int("kafka.producer.compression-level")
	if level > 0 && (codec == "gzip" || codec == "zstd") {
		exporter.Set("producer.compression_params.level", level)
	}
	if queue := b.queue(); queue != nil {
		exporter["sending_queue"] = queue
	}
	return otel.Generic{TypeName: "kafka", Settings: exporter}
}

func (b *builder) kafkaClient(block options.Block, prefix string) otel.Tree {
	client := b.block(block)
	encodings := map[string]string{"protobuf": "jaeger_proto", "json": "jaeger_json", "zipkin-thrift": "zipkin_thrift"}
	client.SetDefault("traces.topic", DefaultTopic)
	client.Set("traces.encoding", encodings[cmp.Or(b.options.Text(prefix+"encoding"), DefaultEncoding)])

	authentication := b.options.Text(prefix + "authentication")
	if authentication == "tls" || b.options.TLS(prefix) {
		client.SetDefault("tls", otel.Tree{})
	} else {
		client.Remove("tls")
	}
	if authentication == "plaintext" {
		client.SetDefault("auth.sasl.mechanism", "PLAIN")
	} else {
		client.Remove("auth.sasl")
	}
	if authentication == "kerberos" {
		client.SetDefault("auth.kerberos.service_name", "kafka")
		client.SetDefault("auth.kerberos.config_file", DefaultKerberosConfig)
		// Jaeger reads any keytab that is named, even for a login by password, and exits if the file is absent.
		_, mounted := settings.MountOf(&b.process.Pod, DefaultKeytab)
		if mounted || b.process.CustomImage || !b.options.Has(prefix+"kerberos.password") || b.options.Bool(prefix+"kerberos.use-keytab") {
			client.SetDefault("auth.kerberos.keytab_file", DefaultKeytab)
		}
	} else {
		client.Remove("auth.kerberos")
	}
	return client
}
