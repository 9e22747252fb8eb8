# The webhook's certificate comes from a long-lived CA, so renewing it never changes what API servers trust.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: usher-selfsigned
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: usher-ca
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  isCA: true
  commonName: usher-ca
  secretName: usher-ca
  duration: 87600h0m0s
  privateKey:
    algorithm: ECDSA
    # The CA keeps its key, so that after a renewal it still verifies the certificate in use.
    rotationPolicy: Never
  issuerRef:
    kind: Issuer
    name: usher-selfsigned
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: usher-ca
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  ca:
    secretName: usher-ca
