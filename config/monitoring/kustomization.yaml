# This base needs the Prometheus operator. Bind the ClusterRole usher-metrics-reader to your Prometheus's service account.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- service-monitor.yaml
- alerts.yaml
