# One host serves the UI at / and the generator at /api/v1. cert-manager makes the certificate.
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata:
  name: editor
spec:
  size: 2
  expose:
    type: ingress
    host: apicurito.example.com
    ingressClassName: nginx
    tlsSecretName: apicurito-tls
    annotations:
      cert-manager.io/cluster-issuer: letsencrypt
