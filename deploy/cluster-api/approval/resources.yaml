# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/lookups: disabled
    poolwarden.io/system: cluster-api
  name: poolwarden-cluster-api-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username == "system:serviceaccount:capi-system:capi-manager" || request.userInfo.username == "system:serviceaccount:capi-kubeadm-control-plane-system:capi-kubeadm-control-plane-manager" || request.userInfo.username == "system:serviceaccount:capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager" || request.userInfo.username == "system:serviceaccount:hypershift:operator" || request.userInfo.username == "system:serviceaccount:cattle-system:rancher")'
    name: not-a-controller
  - expression: '!(oldObject.kind in ["MachineSet"] && [oldObject, object].all(side, side.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && owner.apiVersion.startsWith("cluster.x-k8s.io/"))))'
    name: not-owned
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - UPDATE
    resources:
    - clusters
    - machinedeployments
    - machinepools
    - machinesets
  - apiGroups:
    - controlplane.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - UPDATE
    resources:
    - kubeadmcontrolplanes
  settings:
    gate: true
    lookups: []
    rules: {}
