# Written by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-audit
rules:
- apiGroups:
  - hypershift.openshift.io
  resources:
  - nodepools
  verbs:
  - get
  - list
- apiGroups:
  - hypershift.openshift.io
  resources:
  - hostedclusters
  verbs:
  - get
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-hypershift-audit
subjects:
- kind: ServiceAccount
  name: audit-scanner
  namespace: kubewarden
