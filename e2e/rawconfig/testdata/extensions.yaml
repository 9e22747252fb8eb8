allInOne:
  config:
    extensions:
      healthcheckv2:
        use_v2: true
        component_health: {include_permanent_errors: true, recovery_duration: 1m}
        http:
          endpoint: 0.0.0.0:13133
          read_timeout: 10s
          status: {enabled: true, path: /status}
          config: {enabled: true, path: /config}
        grpc: {endpoint: "0.0.0.0:13132"}
      jaeger_query:
        base_path: /jaeger
        max_clock_skew_adjust: 1s
        ui: {config_file: /files/empty.json, log_access: true}
        multi_tenancy: {Enabled: false}
        http: {tls: {cert_file: /files/tls.crt, key_file: /files/tls.key}}
      remote_sampling:
        file: {path: /files/empty.json, reload_interval: 1m, default_sampling_probability: 0.1}
      remote_storage: {endpoint: "0.0.0.0:17271", storage: primary}
      storage_cleaner: {trace_storage: primary, port: "9231"}
      pprof: {endpoint: "localhost:1777", block_profile_fraction: 3, save_to_file: /data/cpu.prof}
      zpages: {endpoint: "0.0.0.0:55679", expvar: {enabled: true}}
      expvar: {endpoint: "0.0.0.0:27777"}
    service:
      extensions: [healthcheckv2, jaeger_storage, jaeger_query, remote_sampling, remote_storage, storage_cleaner, pprof, zpages, expvar]
---
allInOne:
  env: [{name: SAMPLING_CONFIG_TYPE, value: adaptive}]
  config:
    extensions:
      healthcheckv2: {use_v2: false, endpoint: ":13133", path: /status}
      remote_sampling:
        adaptive:
          sampling_store: primary
          initial_sampling_probability: 0.1
          calculation_interval: 30s
          aggregation_buckets: 5
          calculation_buckets: 1
          leader_lease_refresh_interval: 5s
    processors:
      adaptive_sampling: {}
