# One pod that keeps traces in memory. Reach the UI with: kubectl port-forward service/dev-query 16686
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: dev
spec:
  storage:
    options:
      memory.max-traces: 100000
  ingress:
    enabled: false
