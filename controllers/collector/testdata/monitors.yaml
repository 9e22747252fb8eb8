apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: web, namespace: shop}
spec:
  jobLabel: app.kubernetes.io/name
  targetLabels: [team]
  selector:
    matchLabels: {app.kubernetes.io/name: web}
    matchExpressions: [{key: track, operator: NotIn, values: [canary, v1.0]}]
  endpoints:
    - port: metrics
      interval: 15s
      authorization: {credentials: {name: scrape, key: token}}
      metricRelabelings:
        - {sourceLabels: [path], regex: "(/[^/]*).*", targetLabel: section, replacement: "${1}/"}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: workers, namespace: payments}
spec:
  namespaceSelector: {any: true}
  selector:
    matchExpressions: [{key: worker, operator: Exists}]
  podMetricsEndpoints: [{port: http, path: /stats}]
---
apiVersion: v1
kind: Secret
metadata: {name: scrape, namespace: shop}
stringData: {token: example-token, other: never-copied}
