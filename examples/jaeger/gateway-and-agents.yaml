# The UI behind a Gateway, an agent on every node for Thrift clients, and metrics for the Prometheus operator.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: edge
spec:
  allInOne:
    options:
      query.base-path: /traces
  agent:
    strategy: DaemonSet
  ingress:
    hosts: [tools.example.com]
    httpRoute:
      parentRefs:
        - {name: internal, namespace: gateways}
  serviceMonitor:
    enabled: true
    labels: {release: prometheus}
