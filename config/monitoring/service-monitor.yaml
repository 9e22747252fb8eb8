apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: usher
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: usher
      app.kubernetes.io/component: metrics
  endpoints:
  - port: metrics
    scheme: https
    bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
    # Metrics are served with the webhook's certificate.
    tlsConfig:
      serverName: usher-webhook.usher-system.svc
      ca:
        secret:
          name: usher-webhook-tls
          key: ca.crt
