# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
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
  - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
    name: may-shrink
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
  - apiGroups:
    - actions.summerwind.dev
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - runnerdeployments/scale
    - runnerreplicasets/scale
    - runnersets/scale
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
    poolwarden.io/system: arc-runner-deployments
  name: poolwarden-arc-runner-deployments-approval
rules:
- apiGroups:
  - actions.summerwind.dev
  resources:
  - runnerdeployments
  verbs:
  - list
  - watch
- apiGroups:
  - actions.summerwind.dev
  resources:
  - runnerreplicasets
  verbs:
  - list
  - watch
- apiGroups:
  - actions.summerwind.dev
  resources:
  - runnersets
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: arc-runner-deployments
  name: poolwarden-arc-runner-deployments-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-arc-runner-deployments-approval
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
