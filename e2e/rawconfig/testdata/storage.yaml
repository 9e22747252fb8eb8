allInOne:
  config:
    extensions:
      jaeger_storage:
        backends:
          primary: {memory: {max_traces: 1000}}
          kept:
            badger:
              ephemeral: false
              directories: {keys: /data/keys, values: /data/values}
              ttl: {spans: 48h}
              maintenance_interval: 5m
          remote:
            grpc:
              endpoint: 127.0.0.1:17271
              timeout: 10s
              tls: {insecure: true}
              writer: {endpoint: "127.0.0.1:14317", compression: gzip, tls: {ca_file: /files/tls.crt}}
        metric_backends:
          counts:
            prometheus:
              endpoint: http://127.0.0.1:9090
              normalize_duration: true
              latency_unit: s
              token_file_path: /files/token
              tls: {ca_file: /files/tls.crt}
              extra_query_parameters: {dedup: "true"}
      jaeger_query:
        storage: {traces: primary, traces_archive: kept, metrics: counts}
---
# These settings let Jaeger start without asking the server anything.
allInOne:
  config:
    extensions:
      sigv4auth/search: {region: eu-west-1, service: es}
      jaeger_storage:
        backends:
          search:
            elasticsearch:
              server_urls: ["https://localhost:9200", "https://127.0.0.1:9201"]
              disable_health_check: true
              version: 7
              create_mappings: false
              use_aliases: true
              use_ilm: true
              log_level: info
              max_span_age: 168h
              auth:
                basic: {username: jaeger, password_file: /files/token}
              tls: {ca_file: /files/tls.crt}
              bulk_processing: {workers: 2, max_bytes: 1000000, flush_interval: 1s}
              tags_as_fields: {all: false, config_file: /files/token, dot_replacement: "@"}
              indices:
                index_prefix: shop
                spans: {shards: 3, replicas: 1, rollover_frequency: hour}
        metric_backends:
          counts:
            opensearch:
              server_urls: ["http://localhost:9200"]
              disable_health_check: true
              version: 7
              auth: {authenticator: sigv4auth/search, bearer_token: {file_path: /files/token}}
    service:
      extensions: [healthcheckv2, sigv4auth/search, jaeger_storage, jaeger_query, remote_sampling]
---
# Jaeger gets as far as dialling these servers.
allInOne:
  config:
    extensions:
      jaeger_storage:
        backends:
          ring:
            cassandra:
              connection:
                servers: ["127.0.0.1:9042", localhost]
                connections_per_host: 2
                auth: {basic: {username: jaeger, password: secret}}
                tls: {ca_file: /files/tls.crt}
              schema: {keyspace: traces, trace_ttl: 48h, compaction_window: 2h}
              query: {consistency: LOCAL_QUORUM}
---
allInOne:
  config:
    extensions:
      jaeger_storage:
        backends:
          columns:
            clickhouse: {protocol: native, addresses: ["127.0.0.1:9000"], dial_timeout: 1s, auth: {basic: {username: jaeger, password: secret}}}
