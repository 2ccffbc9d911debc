# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: medium
  labels:
    app.kubernetes.io/component: pools
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  rules:
  - apiGroups:
    - actions.github.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - autoscalingrunnersets
  - apiGroups:
    - actions.github.com
    apiVersions:
    - v1alpha1
    operations:
    - DELETE
    resources:
    - autoscalingrunnersets
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - namespaces
  settings:
    lookups: []
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: labelled
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: arc-scale-sets
  name: poolwarden-arc-scale-sets-part-of
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  objectSelector:
    matchLabels:
      app.kubernetes.io/part-of: gha-rs
  rules:
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - secrets
    - serviceaccounts
  - apiGroups:
    - rbac.authorization.k8s.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - rolebindings
    - roles
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - secrets
    - serviceaccounts
  - apiGroups:
    - rbac.authorization.k8s.io
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - rolebindings
    - roles
  settings:
    lookups: []
