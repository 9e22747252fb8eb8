package config

import (
	"cmp"

	"github.com/usher-operator/usher/internal/jaeger/options"
)

// Jaeger v1's defaults. With those of v2, the spans already in the topic would be skipped or unreadable.
const (
	DefaultTopic    = "jaeger-spans"
	DefaultEncoding = "protobuf"
	defaultGroup    = "jaeger-ingester"
)

// topicListSince is the first minor release whose receiver takes traces.topics.
const topicListSince = 15

func (b *builder) addKafkaReceiver() {
	if b.process.Place != options.InIngester {
		return
	}
	receiver := b.kafkaClient(options.KafkaReceiver, "kafka.consumer.")
	receiver.setDefault("group_id", defaultGroup)
	receiver.setDefault("client_id", defaultGroup)
	if b.process.Since(topicListSince) {
		receiver.set("traces.topics", []any{receiver.get("traces.topic")})
		receiver.remove("traces.topic")
	}
	b.put(options.KafkaReceiver, receiver)
}

func (b *builder) kafkaExporter() Tree {
	exporter := b.kafkaClient(options.KafkaExporter, "kafka.producer.")
	acks := map[string]int{"noack": 0, "local": 1, "all": -1}
	exporter.set("producer.required_acks", acks[cmp.Or(b.options.Text("kafka.producer.required-acks"), "local")])
	codec, level := b.options.Text("kafka.producer.compression"), b.options.Int("kafka.producer.compression-level")
	if level > 0 && (codec == "gzip" || codec == "zstd") {
		exporter.set("producer.compression_params.level", level)
	}
	return exporter
}

func (b *builder) kafkaClient(block options.Block, prefix string) Tree {
	client := b.block(block)
	encodings := map[string]string{"protobuf": "jaeger_proto", "json": "jaeger_json", "zipkin-thrift": "zipkin_thrift"}
	client.setDefault("traces.topic", DefaultTopic)
	client.set("traces.encoding", encodings[cmp.Or(b.options.Text(prefix+"encoding"), DefaultEncoding)])

	authentication := b.options.Text(prefix + "authentication")
	if authentication == "tls" || b.options.TLS(prefix) {
		client.setDefault("tls", Tree{})
	} else {
		client.remove("tls")
	}
	if authentication == "plaintext" {
		client.setDefault("auth.sasl.mechanism", "PLAIN")
	} else {
		client.remove("auth.sasl")
	}
	if authentication == "kerberos" {
		client.setDefault("auth.kerberos.service_name", "kafka")
		client.setDefault("auth.kerberos.keytab_file", "/etc/security/kafka.keytab")
		client.setDefault("auth.kerberos.config_file", "/etc/krb5.conf")
	} else {
		client.remove("auth.kerberos")
	}
	return client
}
