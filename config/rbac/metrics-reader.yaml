# Bind this role to the service account that scrapes Usher's metrics.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher-metrics-reader
  labels:
    app.kubernetes.io/name: usher
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
