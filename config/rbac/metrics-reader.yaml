# Bind this to whatever scrapes Usher.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher-metrics-reader
  labels:
    app.kubernetes.io/name: usher
rules:
- nonResourceURLs: [/metrics]
  verbs: [get]
