allInOne:
  config:
    exporters:
      otlp:
        endpoint: 127.0.0.1:14317
        compression: zstd
        balancer_name: round_robin
        timeout: 10s
        headers: {x-token: "Bearer ${env:TOKEN}", x-wait: "${env:WAIT}"}
        keepalive: {time: 30s}
        tls: {ca_file: /files/tls.crt, cert_file: /files/tls.crt, key_file: /files/tls.key, server_name_override: collector}
        retry_on_failure: {enabled: true, initial_interval: 1s, max_interval: 20s, max_elapsed_time: 2m, multiplier: 2, randomization_factor: 0.5}
        sending_queue:
          num_consumers: 4
          queue_size: 10000
          sizer: items
          batch: {flush_timeout: 1s, min_size: 100, max_size: 1000}
      otlp/plain:
        endpoint: http://localhost:14318
        tls: {insecure: true}
      debug: {verbosity: normal, sampling_initial: 5, use_internal_logger: false}
      jaeger_storage_exporter:
        trace_storage: primary
        queue: {enabled: true, num_consumers: 2, queue_size: 100, block_on_overflow: true}
        retry_on_failure: {enabled: true}
    service:
      pipelines:
        traces: {exporters: [jaeger_storage_exporter, otlp, otlp/plain, debug]}
---
allInOne:
  config:
    extensions:
      sigv4auth: {region: eu-west-1, service: xray}
    exporters:
      otlphttp:
        endpoint: https://localhost:14318
        traces_endpoint: https://localhost:14318/spans
        proxy_url: http://127.0.0.1:3128
        encoding: json
        compression: gzip
        compression_params: {level: 9}
        headers: [{name: x-team, value: shop}, {name: x-price, value: $$5}]
        auth: {authenticator: sigv4auth}
        tls: {insecure_skip_verify: true}
        sending_queue: {enabled: false}
    service:
      extensions: [healthcheckv2, jaeger_storage, jaeger_query, remote_sampling, sigv4auth]
      pipelines:
        traces: {exporters: [jaeger_storage_exporter, otlphttp]}
