# expect: spec.collector.options.kafka.producer.max-message-bytes
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  strategy: streaming
  storage:
    type: elasticsearch
    options:
      es.server-urls: http://search.example.svc:9200
  collector:
    options:
      kafka.producer.brokers: bus.example.svc:9092
      kafka.producer.max-message-bytes: 134217728
  ingester:
    options:
      kafka.consumer.brokers: bus.example.svc:9092
