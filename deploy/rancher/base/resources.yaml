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
    poolwarden.io/system: rancher
  name: poolwarden-rancher
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  rules:
  - apiGroups:
    - provisioning.cattle.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusters
  - apiGroups:
    - rke-machine-config.cattle.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - '*'
  - apiGroups:
    - provisioning.cattle.io
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - clusters
  - apiGroups:
    - rke-machine-config.cattle.io
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - '*'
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
