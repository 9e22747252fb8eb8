# Manifests in the Addon itself, with variables. Needs account.yaml.
apiVersion: usher.dev/v1alpha1
kind: Addon
metadata:
  name: web
spec:
  serviceAccountName: deployer
  variables:
    replicas: "2"
  commonLabels:
    team: platform
  source:
    inline: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: ${replicas}
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
              - name: web
                image: nginxinc/nginx-unprivileged:${tag:=1.27}
      ---
      apiVersion: v1
      kind: Service
      metadata:
        name: web
      spec:
        selector: {app: web}
        ports:
          - {port: 80, targetPort: 8080}
