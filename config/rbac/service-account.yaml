apiVersion: v1
kind: ServiceAccount
metadata:
  name: usher
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
