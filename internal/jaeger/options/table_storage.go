package options

import "slices"

// Indices are the kinds of Elasticsearch index, as the v2 configuration names them.
var Indices = []string{"spans", "services", "dependencies", "sampling"}

func storageOptions() []*Option {
	const archiveAliases = "Jaeger 2.12 cannot name the archive's aliases and would write to the primary's: remove it to use the index jaeger-span-archive"
	enabled := func() []*Option { return rows(derived("enabled", boolean, "")) }
	return slices.Concat(
		section(Memory, "memory.", Primary, rows(copied("max-traces", count, "max_traces").noting("0 and the default mean 1000000, because v2 needs a bound"))),
		section(Badger, "badger.", Primary, badger(), ignored("Badger repairs its log by itself", "truncate")),
		section(Elasticsearch, "es.", Primary, elasticsearch(), elasticsearchNewer(), elasticsearchIndices(), clientTLS("tls"), rows(
			copied("max-span-age", interval, "max_span_age"),
			copied("use-aliases", boolean, "use_aliases"),
			copied("use-ilm", boolean, "use_ilm"),
		)),
		section(Elasticsearch, "", "", rows(derived("skip-dependencies", boolean).noting("SKIP_DEPENDENCIES of the rollover jobs"))),
		section(Elasticsearch, "es-archive.", Archive, enabled(), elasticsearch(), elasticsearchNewer(), elasticsearchIndices(), clientTLS("tls"), rows(
			refusedUnless("use-aliases", "false", archiveAliases),
			refusedUnless("use-ilm", "false", archiveAliases),
		), ignored("an archived trace is found at any age", "max-span-age")),
		section(Cassandra, "cassandra.", Primary, cassandra(), cassandraIndex(), clientTLS("connection.tls")),
		section(Cassandra, "cassandra-archive.", Archive, enabled(), cassandra(), newer(cassandraIndex()...), clientTLS("connection.tls")),
		section(GRPC, "grpc-storage.", Primary, remote(), clientTLS("tls")),
		newer(section(GRPC, "grpc-storage-archive.", Archive, enabled(), remote(), clientTLS("tls"))...),
		section(GRPC, "grpc-storage-plugin.", "", refused(PluginsAreGone, "binary", "configuration-file", "log-level")),
	)
}

// PluginsAreGone is the reason for refusing anything about storage plugin binaries.
const PluginsAreGone = "Jaeger no longer runs plugin binaries: run the backend as a Remote Storage API v2 server, and use storage type grpc with the option grpc-storage.server"

func badger() []*Option {
	return rows(
		copied("ephemeral", boolean, "ephemeral"),
		copied("consistency", boolean, "consistency"),
		copied("read-only", boolean, "read_only"),
		copied("directory-key", DataDirectory, "directories.keys"),
		copied("directory-value", DataDirectory, "directories.values"),
		copied("span-store-ttl", interval, "ttl.spans"),
		copied("maintenance-interval", interval, "maintenance_interval"),
		copied("metrics-update-interval", interval, "metrics_update_interval"),
	)
}

func elasticsearch() []*Option {
	return rows(
		copied("server-urls", urls, "server_urls"),
		copied("remote-read-clusters", list, "remote_read_clusters"),
		copied("username", text, "auth.basic.username"),
		credential("password", "auth.basic.password"),
		copied("password-file", File, "auth.basic.password_file"),
		copied("token-file", File, "auth.bearer_token.file_path"),
		copied("sniffer", boolean, "sniffing.enabled"),
		copied("sniffer-tls-enabled", boolean, "sniffing.use_https"),
		copied("timeout", period, "query_timeout"),
		copied("service-cache-ttl", period, "service_cache_ttl"),
		copied("adaptive-sampling.lookback", period, "adaptive_sampling_lookback"),
		copied("version", searchVersion, "version"),
		copied("max-doc-count", positive, "max_doc_count").was("max-num-spans"),
		copied("log-level", word("debug", "info", "error"), "log_level"),
		copied("send-get-body-as", word("GET", "POST"), "send_get_body_as"),
		copied("bulk.size", integer(-1), "bulk_processing.max_bytes"),
		copied("bulk.actions", integer(-1), "bulk_processing.max_actions"),
		copied("bulk.workers", positive, "bulk_processing.workers"),
		copied("bulk.flush-interval", period, "bulk_processing.flush_interval"),
		copied("tags-as-fields.all", boolean, "tags_as_fields.all"),
		copied("tags-as-fields.include", text, "tags_as_fields.include"),
		copied("tags-as-fields.config-file", File, "tags_as_fields.config_file"),
		copied("tags-as-fields.dot-replacement", text, "tags_as_fields.dot_replacement"),
	)
}

func elasticsearchNewer() []*Option {
	return newer(
		copied("password-reload-interval", period, "auth.basic.reload_interval"),
		copied("bearer-token-propagation", boolean, "auth.bearer_token.from_context"),
		copied("bearer-token-reload-interval", period, "auth.bearer_token.reload_interval"),
		copied("api-key-file", File, "auth.api_key.file_path"),
		copied("api-key-allow-from-context", boolean, "auth.api_key.from_context"),
		copied("api-key-reload-interval", period, "auth.api_key.reload_interval"),
		copied("disable-health-check", boolean, "disable_health_check"),
		copied("http-compression", boolean, "http_compression").noting("off by default, as in 1.65"),
	)
}

func elasticsearchIndices() []*Option {
	each := func(key string) []string {
		keys := make([]string, len(Indices))
		for i, index := range Indices {
			keys[i] = "indices." + index + "." + key
		}
		return keys
	}
	frequency := word("day", "hour")
	return rows(
		copied("index-prefix", indexPrefix, "indices.index_prefix"),
		copied("create-index-templates", boolean, "create_mappings").noting("always off in query pods and with use-ilm"),
		copied("num-shards", positive, each("shards")...),
		copied("num-replicas", count, each("replicas")...),
		// The spelling is Jaeger's own.
		copied("prioirity-span-template", count, "indices.spans.priority"),
		copied("prioirity-service-template", count, "indices.services.priority"),
		copied("prioirity-dependencies-template", count, "indices.dependencies.priority"),
		derived("index-date-separator", dateSeparator, each("date_layout")...),
		derived("index-rollover-frequency-spans", frequency, "indices.spans.rollover_frequency"),
		derived("index-rollover-frequency-services", frequency, "indices.services.rollover_frequency"),
		derived("index-rollover-frequency-adaptive-sampling", frequency, "indices.sampling.rollover_frequency"),
	)
}

func cassandra() []*Option {
	consistency := word("ANY", "ONE", "TWO", "THREE", "QUORUM", "ALL", "LOCAL_QUORUM", "EACH_QUORUM", "LOCAL_ONE")
	return append(rows(
		copied("servers", hosts, "connection.servers"),
		copied("port", port, "connection.port"),
		copied("keyspace", keyspace, "schema.keyspace"),
		copied("username", text, "connection.auth.basic.username"),
		credential("password", "connection.auth.basic.password"),
		copied("basic.allowed-authenticators", list, "connection.auth.basic.allowed_authenticators"),
		copied("local-dc", text, "connection.local_dc"),
		copied("connections-per-host", positive, "connection.connections_per_host"),
		copied("proto-version", between(0, 5), "connection.proto_version"),
		copied("connect-timeout", period, "connection.timeout"),
		copied("reconnect-interval", period, "connection.reconnect_interval"),
		copied("socket-keep-alive", period, "connection.socket_keep_alive"),
		copied("timeout", period, "query.timeout"),
		copied("max-retry-attempts", count, "query.max_retry_attempts"),
		copied("consistency", consistency, "query.consistency"),
		copied("disable-compression", boolean, "schema.disable_compression"),
		derived("tls.verify-host", boolean, "connection.tls.insecure_skip_verify").noting("the older inverse of tls.skip-host-verify"),
	), ignored("Jaeger finds the dependencies table by itself", "enable-dependencies-v2")...)
}

func cassandraIndex() []*Option {
	return rows(
		copied("span-store-write-cache-ttl", period, "span_store_write_cache_ttl"),
		copied("index.logs", boolean, "index.logs"),
		copied("index.tags", boolean, "index.tags"),
		copied("index.process-tags", boolean, "index.process_tags"),
		copied("index.tag-blacklist", text, "index.tag_blacklist"),
		copied("index.tag-whitelist", text, "index.tag_whitelist"),
	)
}

func remote() []*Option {
	return rows(
		copied("server", grpcTarget, "endpoint").noting("the server must speak Remote Storage API v2"),
		copied("connection-timeout", period, "timeout"),
	)
}
