# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/lookups: disabled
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
