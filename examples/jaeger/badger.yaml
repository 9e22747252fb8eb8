# One pod that keeps a week of traces on a volume.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: small
spec:
  storage:
    type: badger
    options:
      badger:
        ephemeral: false
        directory-key: /badger/keys
        directory-value: /badger/values
        span-store-ttl: 168h
  volumes:
    - name: traces
      persistentVolumeClaim: {claimName: small-traces}
  volumeMounts:
    - name: traces
      mountPath: /badger
  ingress:
    enabled: false
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: small-traces
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 10Gi}
