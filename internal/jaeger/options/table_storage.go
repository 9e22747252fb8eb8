package options

import "slices"

// Indices are the kinds of Elasticsearch index, as the v2 configuration names them.
var Indices = []string{"spans", "services", "dependencies", "sampling"}

func storageOptions() []*Option {
	const archiveAliases = "Jaeger 2.12 cannot name the archive's aliases and would write to the primary's: remove it to use the index jaeger-span-archive"
	enabled := func() []*Option { return rows(derived("enabled", Steering, boolean, "")) }
	return slices.Concat(
		section(Memory, "memory.", Primary, rows(copied("max-traces", Free, count, "max_traces").within(slots).noting("0 and the default mean 1000000, because v2 needs a bound"))),
		section(Badger, "badger.", Primary, badger(), ignored("Badger repairs its log by itself", "truncate")),
		section(Elasticsearch, "es.", Primary, elasticsearch(), elasticsearchNewer(), elasticsearchIndices(), clientTLS("tls"), rows(
			copied("max-span-age", Free, interval, "max_span_age"),
			copied("use-aliases", Steering, boolean, "use_aliases"),
			copied("use-ilm", Steering, boolean, "use_ilm"),
		)),
		section(Elasticsearch, "", "", rows(derived("skip-dependencies", Free, boolean).noting("SKIP_DEPENDENCIES of the rollover jobs"))),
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
		copied("ephemeral", Free, boolean, "ephemeral"),
		copied("consistency", Free, boolean, "consistency"),
		copied("read-only", Free, boolean, "read_only"),
		copied("directory-key", Steering, DataDirectory, "directories.keys"),
		copied("directory-value", Steering, DataDirectory, "directories.values"),
		copied("span-store-ttl", Free, interval, "ttl.spans"),
		copied("maintenance-interval", Free, interval, "maintenance_interval").within(repetition),
		copied("metrics-update-interval", Free, interval, "metrics_update_interval").within(repetition),
	)
}

func elasticsearch() []*Option {
	return rows(
		copied("server-urls", Steering, urls, "server_urls"),
		copied("remote-read-clusters", Steering, list, "remote_read_clusters"),
		copied("username", Free, text, "auth.basic.username"),
		credential("password", "auth.basic.password"),
		copied("password-file", Steering, File, "auth.basic.password_file"),
		copied("token-file", Steering, File, "auth.bearer_token.file_path"),
		copied("sniffer", Steering, boolean, "sniffing.enabled"),
		copied("sniffer-tls-enabled", Steering, boolean, "sniffing.use_https"),
		copied("timeout", Free, period, "query_timeout").within(timeout),
		copied("service-cache-ttl", Free, period, "service_cache_ttl"),
		copied("adaptive-sampling.lookback", Free, period, "adaptive_sampling_lookback"),
		copied("version", Free, searchVersion, "version"),
		copied("max-doc-count", Free, positive, "max_doc_count").was("max-num-spans"),
		copied("log-level", Steering, word("debug", "info", "error"), "log_level"),
		copied("send-get-body-as", Free, word("GET", "POST"), "send_get_body_as"),
		copied("bulk.size", Free, integer(-1), "bulk_processing.max_bytes"),
		copied("bulk.actions", Free, integer(-1), "bulk_processing.max_actions"),
		copied("bulk.workers", Free, positive, "bulk_processing.workers").within(workers),
		copied("bulk.flush-interval", Free, period, "bulk_processing.flush_interval"),
		copied("tags-as-fields.all", Free, boolean, "tags_as_fields.all"),
		copied("tags-as-fields.include", Free, text, "tags_as_fields.include"),
		copied("tags-as-fields.config-file", Steering, File, "tags_as_fields.config_file"),
		copied("tags-as-fields.dot-replacement", Free, text, "tags_as_fields.dot_replacement"),
	)
}

func elasticsearchNewer() []*Option {
	return newer(
		copied("password-reload-interval", Free, period, "auth.basic.reload_interval"),
		copied("bearer-token-propagation", Steering, boolean, "auth.bearer_token.from_context"),
		copied("bearer-token-reload-interval", Free, period, "auth.bearer_token.reload_interval"),
		copied("api-key-file", Steering, File, "auth.api_key.file_path"),
		copied("api-key-allow-from-context", Steering, boolean, "auth.api_key.from_context"),
		copied("api-key-reload-interval", Free, period, "auth.api_key.reload_interval"),
		copied("disable-health-check", Free, boolean, "disable_health_check"),
		copied("http-compression", Free, boolean, "http_compression").noting("off by default, as in 1.65"),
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
		copied("index-prefix", Free, indexPrefix, "indices.index_prefix"),
		copied("create-index-templates", Free, boolean, "create_mappings").noting("always off in query pods and with use-ilm"),
		copied("num-shards", Free, positive, each("shards")...).within(shards),
		copied("num-replicas", Free, count, each("replicas")...).within(shards),
		// Jaeger itself misspells "priority" in these flags.
		copied("prioirity-span-template", Free, count, "indices.spans.priority"),
		copied("prioirity-service-template", Free, count, "indices.services.priority"),
		copied("prioirity-dependencies-template", Free, count, "indices.dependencies.priority"),
		derived("index-date-separator", Free, dateSeparator, each("date_layout")...),
		derived("index-rollover-frequency-spans", Free, frequency, "indices.spans.rollover_frequency"),
		derived("index-rollover-frequency-services", Free, frequency, "indices.services.rollover_frequency"),
		derived("index-rollover-frequency-adaptive-sampling", Free, frequency, "indices.sampling.rollover_frequency"),
	)
}

func cassandra() []*Option {
	consistency := word("ANY", "ONE", "TWO", "THREE", "QUORUM", "ALL", "LOCAL_QUORUM", "EACH_QUORUM", "LOCAL_ONE")
	return append(rows(
		copied("servers", Steering, hosts, "connection.servers"),
		copied("port", Steering, port, "connection.port"),
		copied("keyspace", Free, keyspace, "schema.keyspace"),
		copied("username", Free, text, "connection.auth.basic.username"),
		credential("password", "connection.auth.basic.password"),
		copied("basic.allowed-authenticators", Steering, list, "connection.auth.basic.allowed_authenticators"),
		copied("local-dc", Free, text, "connection.local_dc"),
		copied("connections-per-host", Free, positive, "connection.connections_per_host").within(connections),
		copied("proto-version", Free, between(0, 5), "connection.proto_version"),
		copied("connect-timeout", Free, period, "connection.timeout").within(timeout),
		copied("reconnect-interval", Free, period, "connection.reconnect_interval"),
		copied("socket-keep-alive", Free, period, "connection.socket_keep_alive"),
		copied("timeout", Free, period, "query.timeout").within(timeout),
		copied("max-retry-attempts", Free, count, "query.max_retry_attempts"),
		copied("consistency", Free, consistency, "query.consistency"),
		copied("disable-compression", Free, boolean, "schema.disable_compression"),
		derived("tls.verify-host", Verifying, boolean, "connection.tls.insecure_skip_verify").noting("the older inverse of tls.skip-host-verify"),
	), ignored("Jaeger finds the dependencies table by itself", "enable-dependencies-v2")...)
}

func cassandraIndex() []*Option {
	return rows(
		copied("span-store-write-cache-ttl", Free, period, "span_store_write_cache_ttl"),
		copied("index.logs", Free, boolean, "index.logs"),
		copied("index.tags", Free, boolean, "index.tags"),
		copied("index.process-tags", Free, boolean, "index.process_tags"),
		copied("index.tag-blacklist", Free, text, "index.tag_blacklist"),
		copied("index.tag-whitelist", Free, text, "index.tag_whitelist"),
	)
}

func remote() []*Option {
	return rows(
		copied("server", Steering, grpcTarget, "endpoint").noting("the server must speak Remote Storage API v2"),
		copied("connection-timeout", Free, period, "timeout").within(timeout),
	)
}
