# The samples name these Secrets and namespaces, but do not create them.
apiVersion: v1
kind: Namespace
metadata: {name: opni-agent}
---
apiVersion: v1
kind: Secret
metadata: {name: search-ca, namespace: default}
stringData: {ca.crt: never read}
---
apiVersion: v1
kind: Secret
metadata: {name: otlp-example-com-tls, namespace: tracing}
stringData: {tls.crt: never read, tls.key: never read}
---
apiVersion: v1
kind: Secret
metadata: {name: hosted-search-login, namespace: tracing}
stringData: {ES_USERNAME: jaeger, ES_PASSWORD: example}
---
apiVersion: v1
kind: Secret
metadata: {name: search-login, namespace: tracing}
stringData: {ES_USERNAME: jaeger, ES_PASSWORD: example}
---
apiVersion: v1
kind: Secret
metadata: {name: logs-es-login, namespace: tracing}
stringData: {ES_USERNAME: jaeger, ES_PASSWORD: example, ES_NUM_SHARDS: "2"}
---
apiVersion: v1
kind: Secret
metadata: {name: opensearch-login, namespace: tracing}
stringData: {ES_USERNAME: jaeger, ES_PASSWORD: example}
---
apiVersion: v1
kind: Secret
metadata: {name: stream-writer-login, namespace: tracing}
stringData: {KAFKA_PRODUCER_PLAINTEXT_USERNAME: writer, KAFKA_PRODUCER_PLAINTEXT_PASSWORD: example}
---
apiVersion: v1
kind: Secret
metadata: {name: stream-reader-login, namespace: tracing}
stringData: {KAFKA_CONSUMER_PLAINTEXT_USERNAME: reader, KAFKA_CONSUMER_PLAINTEXT_PASSWORD: example}
