# Pod logs, the audit log and Kubernetes events, sent to any OTLP/HTTP backend.
apiVersion: core.opni.io/v1beta1
kind: Collector
metadata:
  name: logs
spec:
  systemNamespace: observability
  agentEndpoint: http://loki.observability.svc:3100/otlp
  loggingConfig:
    name: cluster-logs
---
apiVersion: logging.opni.io/v1beta1
kind: CollectorConfig
metadata:
  name: cluster-logs
spec:
  provider: generic
  selector:
    exclude:
      - namespace: sandbox-*
      - namespace: kube-system
        podNames: [coredns-*]
  kubeAuditLogs:
    enabled: true
    pathPrefix: /var/log/kubernetes/audit
