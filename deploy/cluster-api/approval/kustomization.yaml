# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/settings/approval
      value:
        minAffected: 10
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=cluster-api,app.kubernetes.io/component in (pools,labelled,approval-gate),!poolwarden.io/needs-lookups
- patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: Cluster
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: ClusterClass
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineDeployment
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachinePool
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineSet
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: Cluster
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: ClusterClass
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineDeployment
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachinePool
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineSet
      - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
        kind: KubeadmControlPlane
      - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlane
    - op: add
      path: /spec/settings/lookups
      value:
      - clusters.cluster.x-k8s.io
      - clusterclasses.cluster.x-k8s.io
      - machinedeployments.cluster.x-k8s.io
      - machinesets.cluster.x-k8s.io
      - machinepools.cluster.x-k8s.io
      - kubeadmcontrolplanes.controlplane.cluster.x-k8s.io
    - op: add
      path: /spec/timeoutEvalSeconds
      value: 10
    - op: add
      path: /spec/timeoutSeconds
      value: 10
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=cluster-api,app.kubernetes.io/component in (pools,labelled,approval-gate),poolwarden.io/lookups!=enabled
resources:
- resources.yaml
