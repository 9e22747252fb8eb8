# OpenShift publishes this through two Routes. Elsewhere nothing is published:
#   kubectl port-forward service/apicurito-ui 8080
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata:
  name: apicurito
spec:
  size: 1
