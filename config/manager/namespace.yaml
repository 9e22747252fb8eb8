# Like the CRDs, it lacks Usher's label, so that uninstalling by label leaves it.
apiVersion: v1
kind: Namespace
metadata:
  name: usher-system
