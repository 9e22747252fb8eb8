# Each of these loses a child around the upgrade. The Addon's account comes from the release's examples.
apiVersion: usher.dev/v1alpha1
kind: Addon
metadata: {name: shrinking}
spec:
  serviceAccountName: deployer
  source:
    package: {name: shrinking, channel: shrinking}
---
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: shrinking}
spec:
  serviceMonitor: {enabled: true}
