apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: dev.traces
  namespace: observability
spec:
  allInOne:
    options:
      query:
        base-path: /jaeger
---
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: prod
spec:
  strategy: production
  storage:
    type: elasticsearch
    options:
      es.server-urls: http://elasticsearch:9200
