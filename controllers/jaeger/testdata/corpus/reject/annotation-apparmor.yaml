# expect: spec.annotations
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  annotations:
    container.apparmor.security.beta.kubernetes.io/app: runtime/default
