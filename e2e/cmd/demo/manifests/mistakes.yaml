apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: prod
spec:
  strategy: prodution
  storage:
    type: elasticsearch
    options:
      es.server-urls: http://elasticsearch:9200
      es.use-aliases: true
      es.index-prefx: shop
    esRollover:
      readTTL: "14"
