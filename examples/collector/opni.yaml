# All three signals on RKE2, with the names and endpoints that Opni uses.
apiVersion: core.opni.io/v1beta1
kind: Collector
metadata:
  name: opni
spec:
  systemNamespace: opni-agent
  agentEndpoint: http://opni-agent/api/agent/otel
  loggingConfig:
    name: opni-logging
  metricsConfig:
    name: opni-monitoring
  tracesConfig:
    name: opni-tracing
---
apiVersion: logging.opni.io/v1beta1
kind: CollectorConfig
metadata:
  name: opni-logging
spec:
  provider: rke2
  kubeAuditLogs:
    enabled: true
    pathPrefix: /var/lib/rancher/rke2/server/logs
---
apiVersion: monitoring.opni.io/v1beta1
kind: CollectorConfig
metadata:
  name: opni-monitoring
spec:
  remoteWriteEndpoint: http://opni-agent.opni-agent.svc/api/agent/push
  otelSpec:
    hostMetrics: true
    wal:
      enabled: true
      truncateFrequency:
        seconds: 60
