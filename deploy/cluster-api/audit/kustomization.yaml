# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/backgroundAudit
      value: true
    - op: add
      path: /spec/rules
      value:
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        operations:
        - CREATE
        - UPDATE
        resources:
        - kubeadmconfigtemplates
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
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
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        operations:
        - CREATE
        - UPDATE
        resources:
        - kubeadmcontrolplanes
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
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
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=cluster-api,app.kubernetes.io/component in (pools)
resources:
- resources.yaml
