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
    poolwarden.io/system: karpenter
  name: poolwarden-karpenter
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  rules:
  - apiGroups:
    - karpenter.azure.com
    apiVersions:
    - v1beta1
    - v1alpha2
    operations:
    - CREATE
    - UPDATE
    resources:
    - aksnodeclasses
  - apiGroups:
    - karpenter.k8s.aws
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - ec2nodeclasses
  - apiGroups:
    - karpenter.sh
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - nodepools
  - apiGroups:
    - karpenter.azure.com
    apiVersions:
    - v1beta1
    - v1alpha2
    operations:
    - DELETE
    resources:
    - aksnodeclasses
  - apiGroups:
    - karpenter.k8s.aws
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - ec2nodeclasses
  - apiGroups:
    - karpenter.sh
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - nodepools
  - apiGroups:
    - karpenter.sh
    apiVersions:
    - v1
    operations:
    - UPDATE
    resources:
    - nodepools/scale
  settings:
    lookups: []
