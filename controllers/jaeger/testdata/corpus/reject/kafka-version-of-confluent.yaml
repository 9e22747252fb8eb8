# expect: spec.collector.options.kafka.producer.protocol-version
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
      kafka.producer.protocol-version: 7.5.0
  ingester:
    options:
      kafka.consumer.brokers: bus.example.svc:9092
