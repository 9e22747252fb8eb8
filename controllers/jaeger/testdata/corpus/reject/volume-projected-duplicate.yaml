# expect: spec.volumes
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: sample
spec:
  volumes:
  - name: v
    projected:
      sources:
      - secret:
          name: a
          items:
          - key: a
            path: a
      - secret:
          name: b
          items:
          - key: a
            path: a
  volumeMounts: []
