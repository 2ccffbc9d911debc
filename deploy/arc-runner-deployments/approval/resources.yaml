# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/lookups: disabled
    poolwarden.io/system: arc-runner-deployments
  name: poolwarden-arc-runner-deployments-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username == "system:serviceaccount:actions-runner-system:actions-runner-controller")'
    name: not-a-controller
  - expression: '!(oldObject.kind in ["RunnerReplicaSet"] && [oldObject, object].all(side, side.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && owner.apiVersion.startsWith("actions.summerwind.dev/"))))'
    name: not-owned
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - actions.summerwind.dev
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - runnerdeployments
    - runnerreplicasets
    - runnersets
  settings:
    gate: true
    lookups: []
    rules: {}
