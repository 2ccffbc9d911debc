# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: rancher
  name: poolwarden-rancher-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key]) || oldObject.exists(key, key != 'status' && !(key in object)) || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username == "system:serviceaccount:cattle-system:rancher")'
    name: not-a-controller
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - provisioning.cattle.io
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - clusters
  - apiGroups:
    - rke-machine-config.cattle.io
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - '*'
  settings:
    gate: true
    lookups: []
    rules: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: rancher
  name: poolwarden-rancher-approval
rules:
- apiGroups:
  - provisioning.cattle.io
  resources:
  - clusters
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: rancher
  name: poolwarden-rancher-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-rancher-approval
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
