# Written by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-audit
rules:
- apiGroups:
  - core.gardener.cloud
  resources:
  - shoots
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-gardener-shoots-audit
subjects:
- kind: ServiceAccount
  name: audit-scanner
  namespace: kubewarden
