apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: prod
spec:
  strategy: Production
  storage:
    type: elasticsearch
    options:
      es.server-urls: http://elasticsearch:9200
      es.use-aliases: true
      es.index-prefix: shop
      es.max-span-age: 3d
    esRollover:
      readTTL: 7d
