# Autoscaled collectors on Elasticsearch, with rollover. Traces are searchable for 14 days and deleted after 16.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: shop
spec:
  strategy: production
  collector:
    minReplicas: 2
    maxReplicas: 10
    resources:
      requests: {cpu: 500m, memory: 512Mi}
  storage:
    type: elasticsearch
    secretName: search-login
    options:
      es:
        server-urls: https://search.storage.svc:9200
        index-prefix: shop
        use-aliases: true
        tls.ca: /search-ca/ca.crt
    esRollover:
      conditions: '{"max_age": "1d"}'
      readTTL: 336h
    esIndexCleaner:
      numberOfDays: 16
  volumes:
    - name: search-ca
      secret: {secretName: search-ca}
  volumeMounts:
    - name: search-ca
      mountPath: /search-ca
  sampling:
    options:
      default_strategy: {type: probabilistic, param: 0.1}
  ingress:
    hosts: [traces.example.com]
    tls:
      - hosts: [traces.example.com]
        secretName: traces-example-com
---
apiVersion: v1
kind: Secret
metadata:
  name: search-login
stringData:
  ES_USERNAME: jaeger
  ES_PASSWORD: change-me
