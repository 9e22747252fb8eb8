# Manifests in an immutable ConfigMap, applied once the Addon of inline.yaml is Ready. Needs account.yaml.
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings-v1
immutable: true
data:
  settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      annotations:
        # People may edit this one: Usher only creates it.
        skip-creation-if-exist: "true"
    data:
      theme: light
---
apiVersion: usher.dev/v1alpha1
kind: Addon
metadata:
  name: settings
spec:
  serviceAccountName: deployer
  dependsOn:
    - name: web
  source:
    configMapRef:
      name: settings-v1
