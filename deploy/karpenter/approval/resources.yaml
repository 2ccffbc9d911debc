# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/lookups: disabled
    poolwarden.io/system: karpenter
  name: poolwarden-karpenter-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username == "system:serviceaccount:karpenter:karpenter" || request.userInfo.username == "system:serviceaccount:kube-system:karpenter")'
    name: not-a-controller
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - karpenter.azure.com
    apiVersions:
    - v1beta1
    - v1alpha2
    operations:
    - UPDATE
    resources:
    - aksnodeclasses
  - apiGroups:
    - karpenter.k8s.aws
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - ec2nodeclasses
  - apiGroups:
    - karpenter.sh
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - nodepools
  settings:
    gate: true
    lookups: []
    rules: {}
