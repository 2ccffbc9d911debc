# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-gate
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
  - expression: '!(request.userInfo.username == "system:serviceaccount:hypershift:operator")'
    name: not-a-controller
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - hypershift.openshift.io
    apiVersions:
    - v1beta1
    operations:
    - UPDATE
    resources:
    - hostedclusters
    - nodepools
  - apiGroups:
    - hypershift.openshift.io
    apiVersions:
    - v1beta1
    operations:
    - UPDATE
    resources:
    - nodepools/scale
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
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-approval
rules:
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
  name: poolwarden-hypershift-approval
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: poolwarden-hypershift-approval
subjects:
- kind: ServiceAccount
  name: policy-server
  namespace: kubewarden
