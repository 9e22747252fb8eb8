# Here the raw configuration meets settings that options generated.
strategy: streaming
storage:
  type: grpc
  options: {grpc-storage.server: "127.0.0.1:17271"}
ingester:
  options: {kafka.consumer.brokers: "127.0.0.1:9092"}
collector:
  options:
    kafka.producer.brokers: 127.0.0.1:9092
    collector.queue-size: 500
    collector.otlp.grpc.tls.cert: /files/tls.crt
    collector.otlp.grpc.tls.key: /files/tls.key
  config:
    receivers:
      otlp: {protocols: {grpc: {tls: {max_version: "1.3", client_ca_file: /files/tls.crt}}}}
    processors:
      batch: {send_batch_size: 400}
    exporters:
      kafka:
        traces: {encoding: otlp_proto}
        producer: {required_acks: 1}
        sending_queue: {batch: {min_size: 100}}
