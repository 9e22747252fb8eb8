# Collectors write to Kafka with SASL over TLS, and ingesters move the spans to Cassandra.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: bus
spec:
  strategy: streaming
  collector:
    kafkaSecretName: kafka-login
    options:
      kafka.producer:
        brokers: kafka.bus.svc:9093
        authentication: plaintext
        plaintext.mechanism: SCRAM-SHA-512
        tls.enabled: true
  ingester:
    kafkaSecretName: kafka-login
    replicas: 2
    options:
      kafka.consumer:
        brokers: kafka.bus.svc:9093
        authentication: plaintext
        plaintext.mechanism: SCRAM-SHA-512
        tls.enabled: true
  storage:
    type: cassandra
    options:
      cassandra: {servers: cassandra.storage.svc, keyspace: traces}
    cassandraCreateSchema:
      traceTTL: 168h
  ingress:
    enabled: false
---
apiVersion: v1
kind: Secret
metadata:
  name: kafka-login
stringData:
  KAFKA_PRODUCER_PLAINTEXT_USERNAME: collector
  KAFKA_PRODUCER_PLAINTEXT_PASSWORD: change-me
  KAFKA_CONSUMER_PLAINTEXT_USERNAME: ingester
  KAFKA_CONSUMER_PLAINTEXT_PASSWORD: change-me
