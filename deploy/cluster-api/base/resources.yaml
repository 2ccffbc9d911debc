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
    poolwarden.io/system: cluster-api
  name: poolwarden-cluster-api
spec:
  backgroundAudit: false
  failurePolicy: Ignore
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: true
  rules:
  - apiGroups:
    - bootstrap.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - kubeadmconfigtemplates
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterclasses
    - clusters
    - machinedeployments
    - machinepools
    - machines
    - machinesets
  - apiGroups:
    - controlplane.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - kubeadmcontrolplanes
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - '*'
  - apiGroups:
    - bootstrap.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - DELETE
    resources:
    - kubeadmconfigtemplates
  - apiGroups:
    - cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    operations:
    - DELETE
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
    - DELETE
    resources:
    - kubeadmcontrolplanes
  - apiGroups:
    - infrastructure.cluster.x-k8s.io
    apiVersions:
    - v1beta2
    - v1beta1
    - v1alpha1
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
    lookups: []
