apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: usher-certificate
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
rules:
# Creating has a rule of its own, because RBAC cannot limit a create to one name.
- apiGroups: [""]
  resources: [secrets]
  verbs: [create]
- apiGroups: [""]
  resources: [secrets]
  resourceNames: [usher-webhook-tls]
  verbs: [get, list, update, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: usher-certificate
  namespace: usher-system
  labels:
    app.kubernetes.io/name: usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: usher-certificate
subjects:
- kind: ServiceAccount
  name: usher
  namespace: usher-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: usher-ca-bundle
  labels:
    app.kubernetes.io/name: usher
rules:
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  # make generate lists the kinds that are on by default.
  resourceNames: [usher-jaeger, usher-collector, usher-apicurito]
  verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: usher-ca-bundle
  labels:
    app.kubernetes.io/name: usher
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: usher-ca-bundle
subjects:
- kind: ServiceAccount
  name: usher
  namespace: usher-system
