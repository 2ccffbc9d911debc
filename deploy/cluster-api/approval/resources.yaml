# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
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
  - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
    name: may-shrink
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
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - UPDATE
    resources:
    - clusters/scale
    - machinedeployments/scale
    - machinepools/scale
    - machinesets/scale
  - apiGroups:
    - controlplane.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - UPDATE
    resources:
    - kubeadmcontrolplanes/scale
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
    poolwarden.io/system: cluster-api
  name: poolwarden-cluster-api-approval
rules:
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusters
  verbs:
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - clusterclasses
  verbs:
  - get
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinedeployments
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinesets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - machinepools
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - controlplane.cluster.x-k8s.io
  resources:
  - kubeadmcontrolplanes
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
    poolwarden.io/system: cluster-api
  name: poolwarden-cluster-api-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-cluster-api-approval
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
