# Written by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-workers
  name: poolwarden-gardener-workers-audit
rules:
- apiGroups:
  - extensions.gardener.cloud
  resources:
  - workers
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-workers
  name: poolwarden-gardener-workers-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-gardener-workers-audit
subjects:
- kind: ServiceAccount
  name: audit-scanner
  namespace: kubewarden
