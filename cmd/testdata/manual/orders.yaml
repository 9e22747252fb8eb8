# The manifest whose refusal README.md shows.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: orders
spec:
  strategy: prodution
  storage:
    type: elasticsearch
    options:
      es.server-urls: http://elasticsearch:9200
      es.use-aliases: true
      es.index-prefx: orders
    esRollover:
      readTTL: "14"
