# What an Apicurito puts into its pods and its Ingress.
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata: {name: editor}
spec:
  size: 2
  image: registry.example.com/ui:1.2.4
  generatorImage: registry.example.com/generator:1.2.4
  imagePullSecrets: [{name: registry}]
  resourcesUI: {requests: {cpu: 100m}, limits: {memory: 128Mi}}
  resourcesGenerator: {requests: {memory: 256Mi}, limits: {cpu: "1"}}
  expose:
    type: ingress
    host: editor.example.com
    scheme: https
    ingressClassName: nginx
    tlsSecretName: editor-tls
    annotations: {kubernetes.io/ingress.class: nginx}
