# platform: openshift
# Both Routes share one chosen host, and the images come from a registry that needs a login.
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata:
  name: fuse
spec:
  size: 2
  image: registry.redhat.io/fuse7/fuse-apicurito:1.9
  generatorImage: registry.redhat.io/fuse7/fuse-apicurito-generator:1.9
  imagePullSecrets:
    - name: redhat-registry
  expose:
    type: route
    host: apicurito.apps.example.com
