# expect: spec.securityContext.sysctls
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  securityContext:
    sysctls:
    - name: net core
      value: '1'
