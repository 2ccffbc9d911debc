# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username == "system:serviceaccount:arc-systems:arc-gha-rs-controller")'
    name: not-a-controller
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - actions.github.com
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - autoscalingrunnersets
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
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets-approval
rules:
- apiGroups:
  - actions.github.com
  resources:
  - autoscalingrunnersets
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
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-arc-scale-sets-approval
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
