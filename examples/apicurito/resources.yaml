# Each entry replaces one default and keeps the others.
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata:
  name: sized
spec:
  size: 3
  resourcesUI:
    requests:
      cpu: 50m
  resourcesGenerator:
    limits:
      memory: 1Gi
