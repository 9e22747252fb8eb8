# The schema of a Cassandra keyspace.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: cassandra}
spec:
  storage:
    type: cassandra
    options: {cassandra.servers: ring, cassandra.keyspace: traces}
    cassandraCreateSchema:
      enabled: true
      image: registry.example.com/schema:1.65.0
      datacenter: north
      mode: prod
      traceTTL: 48h
      timeout: 5m
      ttlSecondsAfterFinished: 600
      affinity: {}
