# Written by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-lookups
rules:
- apiGroups:
  - core.gardener.cloud
  resources:
  - shoots
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-lookups
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-gardener-shoots-lookups
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
