# Kinds to serve, out of jaeger, collector, apicurito and addon.
# Empty means all but addon, and also without collector if watchNamespaces is set.
kinds: []
# Serve only these namespaces, which must exist. Empty means all.
watchNamespaces: []
# Install beside other releases, each with its own namespace and watchNamespaces.
# For each kind, exactly one of them has crds.install.
shard: false

crds:
  # Helm installs and upgrades the CRDs, and never deletes them.
  install: true

certs:
  # cert-manager, self-signed or secret.
  mode: cert-manager
  # With cert-manager, your own issuer: {kind: ClusterIssuer, name: corporate}.
  issuer: {}
  # With secret, the CA of your certificate, as PEM.
  caBundle: ""

image:
  repository: ghcr.io/usher-operator/usher
  # The chart's appVersion if empty. It may end in @sha256:DIGEST.
  tag: ""
# Names of Secrets.
imagePullSecrets: []

replicas: 2
# For an API server that cannot reach pods. The ports must then be free on the nodes.
hostNetwork: false
ports:
  webhook: 9443
  metrics: 8443
  health: 8081

# More flags for usher run, such as --log-level=debug.
extraArgs: []
# More environment variables, such as RELATED_IMAGE_JAEGER or HTTPS_PROXY.
env: []

# These are merged into the defaults.
resources: {}
nodeSelector: {}
podLabels: {}
podAnnotations: {}
affinity: {}
tolerations: []
priorityClassName: ""

# Both need the Prometheus operator.
monitoring:
  serviceMonitor: false
  alerts: false
  # Labels by which your Prometheus selects them.
  labels: {}
