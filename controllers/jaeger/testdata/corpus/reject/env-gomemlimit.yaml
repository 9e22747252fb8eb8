# expect: spec.env
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  env:
  - name: GOMEMLIMIT
    value: 512Mi
