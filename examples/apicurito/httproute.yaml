# The Gateway's listener ends TLS, and must allow routes from this namespace.
apiVersion: apicur.io/v1alpha1
kind: Apicurito
metadata:
  name: gateway-editor
spec:
  expose:
    type: httpRoute
    host: apicurito.example.com
    scheme: https
    parentRefs:
      - name: public
        namespace: gateways
        sectionName: https
