# Like the CRDs, the namespace lacks Usher's label, so that uninstalling by label leaves it in place.
apiVersion: v1
kind: Namespace
metadata:
  name: usher-system
