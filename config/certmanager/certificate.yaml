apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: usher-webhook
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  secretName: usher-webhook-tls
  dnsNames:
  - usher-webhook.usher-system.svc
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    kind: Issuer
    name: usher-ca
