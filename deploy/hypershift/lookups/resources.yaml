# Written by `make generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-lookups
rules:
- apiGroups:
  - ''
  resources:
  - secrets
  verbs:
  - get
- apiGroups:
  - hypershift.openshift.io
  resources:
  - nodepools
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - hypershift.openshift.io
  resources:
  - hostedclusters
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-lookups
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-hypershift-lookups
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: labelled
    app.kubernetes.io/name: poolwarden
    poolwarden.io/needs-lookups: 'true'
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-track-credentials
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  objectSelector:
    matchLabels:
      poolwarden.io/track-credentials: 'true'
  rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - configmaps
    - secrets
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - configmaps
    - secrets
  settings:
    lookups: []
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: labelled
    app.kubernetes.io/name: poolwarden
    poolwarden.io/needs-lookups: 'true'
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-watch
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  objectSelector:
    matchExpressions:
    - key: poolwarden.io/watch
      operator: Exists
  rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - configmaps
    - secrets
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - configmaps
    - secrets
  settings:
    lookups: []
