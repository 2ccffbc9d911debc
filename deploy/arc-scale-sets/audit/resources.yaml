# Written by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets-audit
rules:
- apiGroups:
  - actions.github.com
  resources:
  - autoscalingrunnersets
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-arc-scale-sets-audit
subjects:
- kind: ServiceAccount
  name: audit-scanner
  namespace: kubewarden
