apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: usher-leader-election
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
rules:
# Creating has a rule of its own, because RBAC cannot limit a create to one name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [usher]
  verbs: [get, update]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: usher-leader-election
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: usher-leader-election
subjects:
- kind: ServiceAccount
  name: usher
  namespace: usher-system
