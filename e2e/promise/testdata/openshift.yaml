# platform: openshift
# The OAuth proxy, a Route and a provisioned Elasticsearch.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {name: openshift}
spec:
  strategy: production
  storage:
    type: elasticsearch
    elasticsearch:
      name: search
      doNotProvision: false
      useCertManagement: false
      image: registry.example.com/elasticsearch:6.8.1
      nodeCount: 3
      redundancyPolicy: SingleRedundancy
      resources: {limits: {memory: 8Gi}}
      proxyResources: {limits: {memory: 256Mi}}
      nodeSelector: {pool: search}
      tolerations: [{key: search, operator: Exists}]
      storage: {storageClassName: fast, size: 100Gi}
  collector:
    lifecycle: {preStop: {exec: {command: [/bin/sleep, "5"]}}, postStart: {tcpSocket: {port: 13133}}}
  query:
    annotations: {container.apparmor.security.beta.kubernetes.io/oauth-proxy: runtime/default}
  ingress:
    security: oauth-proxy
    openshift:
      sar: '{"resource": "pods", "verb": "get"}'
      delegateUrls: '{"/": {"resource": "pods", "verb": "get"}}'
      htpasswdFile: /users/htpasswd
      skipLogout: false
      timeout: 30s
    options: {cookie-expire: 1h}
    env: [{name: GOMEMLIMIT, value: 64MiB}]
    resources: {limits: {memory: 128Mi}}
    containerSecurityContext: {appArmorProfile: {type: RuntimeDefault}}
    volumes: [{name: users, secret: {secretName: users}}]
    volumeMounts: [{name: users, mountPath: /users}]
