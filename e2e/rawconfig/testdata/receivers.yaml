allInOne:
  config:
    receivers:
      otlp:
        protocols:
          grpc:
            endpoint: 0.0.0.0:4317
            transport: tcp
            max_recv_msg_size_mib: 16
            max_concurrent_streams: 100
            read_buffer_size: 4096
            include_metadata: true
            keepalive:
              server_parameters: {max_connection_age: 5m, time: 30s}
              enforcement_policy: {min_time: 10s, permit_without_stream: true}
            tls:
              cert_file: /files/tls.crt
              key_file: /files/tls.key
              client_ca_file: /files/tls.crt
              min_version: "1.2"
              max_version: "1.3"
              cipher_suites: [TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256]
              curve_preferences: [X25519, P256]
              reload_interval: 1h
          http:
            endpoint: ${env:POD_IP}:4318
            traces_url_path: /v1/spans
            logs_url_path: /v1/records
            cors: {allowed_origins: ["https://*.example.com"], max_age: 600}
            response_headers: {X-Served-By: jaeger}
            compression_algorithms: [gzip, zstd]
            max_request_body_size: 1048576
      otlp/inner:
        protocols:
          grpc: {endpoint: "localhost:5317"}
          http:
            endpoint: ":5318"
            tls: {cert_pem: "${file:/files/tls.crt}", key_pem: "${file:/files/tls.key}"}
      nop: {}
    exporters:
      nop: {}
    service:
      pipelines:
        traces: {receivers: [otlp, otlp/inner]}
        logs: {receivers: [otlp, nop], exporters: [nop]}
---
allInOne:
  config:
    receivers:
      jaeger:
        protocols:
          thrift_compact: {queue_size: 2000, max_packet_size: 65000, workers: 4, socket_buffer_size: 65536}
          thrift_http: {read_timeout: 10s}
      jaeger/second:
        protocols:
          grpc: {endpoint: "0.0.0.0:24250"}
          thrift_binary: {endpoint: "0.0.0.0:7832"}
      zipkin: {parse_string_tags: true}
      zipkin/second: {endpoint: "0.0.0.0:9412", idle_timeout: 1m}
      zipkin/spare: {endpoint: "0.0.0.0:9411", tls: {cert_file: /spare/tls.crt, key_file: /spare/tls.key}}
    service:
      pipelines:
        traces: {receivers: [jaeger, jaeger/second, zipkin, zipkin/second]}
