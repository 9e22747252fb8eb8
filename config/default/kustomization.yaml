# The same objects as usher manifests prints without flags.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../manager
- ../rbac
- ../kinds/jaeger
- ../kinds/collector
- ../kinds/apicurito
components:
- ../certmanager
