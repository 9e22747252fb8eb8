apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- ca.yaml
- certificate.yaml
patches:
- target:
    group: admissionregistration.k8s.io
    labelSelector: app.kubernetes.io/name=usher
  patch: |
    - op: add
      path: /metadata/annotations
      value:
        cert-manager.io/inject-ca-from: usher-system/usher-webhook
