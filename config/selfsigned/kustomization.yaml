# Use this component in place of ../certmanager.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- roles.yaml
patches:
- target:
    kind: Deployment
    name: usher
  patch: |
    - {op: test, path: /spec/template/spec/containers/0/args/5, value: --certs=cert-manager}
    - {op: replace, path: /spec/template/spec/containers/0/args/5, value: --certs=self-signed}
    - {op: test, path: /spec/template/spec/volumes/1/name, value: tls}
    - {op: remove, path: /spec/template/spec/volumes/1}
    - {op: test, path: /spec/template/spec/containers/0/volumeMounts/1/name, value: tls}
    - {op: remove, path: /spec/template/spec/containers/0/volumeMounts/1}
