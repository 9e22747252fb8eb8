apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: usher
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
spec:
  groups:
  - name: usher
    rules:
    - alert: UsherDown
      # The second half notices that one shard is down while others are up.
      # It also fires for an hour after you remove a shard on purpose.
      expr: >-
        absent(up{job="usher"} == 1) or
        (count by (namespace) (max_over_time(up{job="usher"}[1h])) unless count by (namespace) (up{job="usher"} == 1))
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: No replica of Usher answers, so its kinds cannot be created or changed.
    - alert: UsherCertificateExpiring
      expr: min by (namespace) (usher_certificate_expiration_timestamp_seconds) - time() < 7 * 86400
      for: 1h
      labels:
        severity: warning
      annotations:
        summary: The webhook's certificate expires within a week and has not been renewed.
    - alert: UsherAdmissionErrors
      expr: sum by (namespace, kind) (rate(usher_admission_requests_total{verdict="error"}[10m])) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Usher cannot judge some {{ $labels.kind }} requests, so they are refused.
    - alert: UsherAdmissionSlow
      expr: histogram_quantile(0.99, sum by (namespace, le) (rate(usher_admission_duration_seconds_bucket[10m]))) > 1
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Admission takes over a second, and the API server gives up after five.
    - alert: UsherResourcesUnhealthy
      expr: max by (namespace, kind, state) (usher_resources{state=~"stalled|failing"}) > 0
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: A {{ $labels.kind }} is {{ $labels.state }}. Its conditions say why.
    - alert: UsherWritesFailing
      expr: sum by (namespace, kind) (rate(usher_child_operations_total{operation="failed"}[20m])) > 0
      for: 30m
      labels:
        severity: warning
      annotations:
        summary: The API server keeps refusing Usher's writes for {{ $labels.kind }}.
    - alert: UsherFightingOverChildren
      expr: sum by (namespace, kind) (increase(usher_child_operations_total{operation="repaired"}[15m])) > 20
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Something keeps changing objects that Usher manages for {{ $labels.kind }}.
