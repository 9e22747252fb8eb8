# A patched package that follows a channel. Needs account.yaml, and --addon-repo=examples/addon/repository.
apiVersion: usher.dev/v1alpha1
kind: Addon
metadata:
  name: dashboard
spec:
  serviceAccountName: deployer
  source:
    package:
      name: dashboard
      channel: stable
  imageRegistry: registry.example.com/mirror
  imagePullSecret: mirror
  patches:
    - patch: |
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: dashboard
        spec:
          replicas: 2
    - target:
        kind: Deployment
      patch: |
        - op: add
          path: /spec/template/spec/containers/0/env
          value: [{name: TZ, value: UTC}]
