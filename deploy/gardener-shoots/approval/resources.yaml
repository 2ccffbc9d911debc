# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username.startsWith("gardener.cloud:system:seed:") || request.userInfo.username.startsWith("gardener.cloud:system:shoot:") || request.userInfo.username == "system:serviceaccount:garden:gardenlet" || request.userInfo.username == "system:serviceaccount:garden:gardener-controller-manager" || request.userInfo.username == "system:serviceaccount:kube-system:gardener-controller-manager")'
    name: not-a-controller
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - core.gardener.cloud
    apiVersions:
    - v1beta1
    operations:
    - UPDATE
    resources:
    - shoots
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
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-approval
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
  name: poolwarden-gardener-shoots-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-gardener-shoots-approval
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
