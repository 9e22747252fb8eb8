# Applications send spans to traces-otel-aggregator.observability.svc, which passes them to Jaeger.
apiVersion: core.opni.io/v1beta1
kind: Collector
metadata:
  name: traces
spec:
  systemNamespace: observability
  tracesConfig: {}
  tracesEndpoint: http://jaeger-collector.observability.svc:4318
---
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: jaeger
  namespace: observability
