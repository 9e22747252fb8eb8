# platform: openshift
# A provisioned Elasticsearch, and a Route behind OpenShift's login.
apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata:
  name: ocp
spec:
  strategy: production
  storage:
    type: elasticsearch
    elasticsearch:
      nodeCount: 4
      storage: {size: 200Gi}
  ingress:
    openshift:
      delegateUrls: '{"/": {"namespace": "default", "resource": "pods", "verb": "get"}}'
