# Node metrics, one fixed target and the monitors of two namespaces, sent by Prometheus remote write.
apiVersion: core.opni.io/v1beta1
kind: Collector
metadata:
  name: metrics
spec:
  systemNamespace: observability
  metricsConfig:
    name: cluster-metrics
  aggregatorOtelCollectorSpec:
    resources:
      limits:
        memory: 2Gi
---
apiVersion: monitoring.opni.io/v1beta1
kind: CollectorConfig
metadata:
  name: cluster-metrics
spec:
  remoteWriteEndpoint: http://prometheus.observability.svc:9090/api/v1/write
  prometheusDiscovery:
    namespaceSelector: [shop, payments]
  otelSpec:
    hostMetrics: true
    additionalScrapeConfigs:
      - jobName: router
        targets: [router.example.com:9100]
        scrapeInterval: 30s
