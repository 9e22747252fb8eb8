package options

import "slices"

func kafkaOptions() []*Option {
	return slices.Concat(
		section(Producer, "kafka.producer.", KafkaExporter, kafkaClient(), clientTLS("tls"), rows(
			derived("encoding", word("protobuf", "json"), "traces.encoding"),
			derived("required-acks", word("noack", "local", "all"), "producer.required_acks"),
			copied("compression", word("none", "gzip", "snappy", "lz4", "zstd"), "producer.compression"),
			derived("compression-level", between(-1, 22), "producer.compression_params.level").noting("for gzip and zstd only"),
			copied("max-message-bytes", positive, "producer.max_message_bytes"),
			copied("batch-max-messages", count, "producer.flush_max_messages"),
		), ignored(tuningOnly, "batch-linger", "batch-size", "batch-min-messages")),
		section(Consumer, "kafka.consumer.", KafkaReceiver, kafkaClient(), clientTLS("tls"), rows(
			derived("encoding", word("protobuf", "json", "zipkin-thrift"), "traces.encoding"),
			copied("group-id", text, "group_id"),
			copied("client-id", text, "client_id"),
			copied("rack-id", text, "rack_id"),
			copied("fetch-max-message-bytes", positive, "max_partition_fetch_size"),
		)),
		section(Ingester, "ingester.", "", ignored(tuningOnly, "parallelism", "deadlockInterval")),
	)
}

func kafkaClient() []*Option {
	return rows(
		copied("brokers", brokers, "brokers"),
		copied("topic", topic, "traces.topic"),
		copied("protocol-version", kafkaVersion, "protocol_version"),
		derived("authentication", word("none", "plaintext", "tls", "kerberos"), "auth"),
		copied("plaintext.username", text, "auth.sasl.username"),
		credential("plaintext.password", "auth.sasl.password"),
		copied("plaintext.mechanism", word("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"), "auth.sasl.mechanism"),
		copied("kerberos.service-name", text, "auth.kerberos.service_name"),
		copied("kerberos.realm", text, "auth.kerberos.realm"),
		copied("kerberos.username", text, "auth.kerberos.username"),
		credential("kerberos.password", "auth.kerberos.password"),
		copied("kerberos.use-keytab", boolean, "auth.kerberos.use_keytab"),
		copied("kerberos.keytab-file", File, "auth.kerberos.keytab_file"),
		copied("kerberos.config-file", File, "auth.kerberos.config_file"),
		copied("kerberos.disable-fast-negotiation", boolean, "auth.kerberos.disable_fast_negotiation"),
	)
}
