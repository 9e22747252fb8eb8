apiVersion: v1
kind: Service
metadata:
  name: usher-webhook
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  selector:
    app.kubernetes.io/name: usher
    app.kubernetes.io/component: operator
  ports:
  - name: webhook
    port: 443
    targetPort: webhook
---
apiVersion: v1
kind: Service
metadata:
  name: usher-metrics
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: usher
    app.kubernetes.io/component: operator
  ports:
  - name: metrics
    port: 8443
    targetPort: metrics
