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
    poolwarden.io/system: arc-runner-deployments
  name: poolwarden-arc-runner-deployments
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  rules:
  - apiGroups:
    - actions.summerwind.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - horizontalrunnerautoscalers
    - runnerdeployments
    - runnerreplicasets
    - runners
    - runnersets
  - apiGroups:
    - actions.summerwind.dev
    apiVersions:
    - v1alpha1
    operations:
    - DELETE
    resources:
    - runnerdeployments
    - runnerreplicasets
    - runnersets
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - namespaces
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
    lookups: []
