# Written by `make generate`. Do not edit.
rules:
- apiGroups:
  - actions.github.com
  apiVersions:
  - v1alpha1
  resources:
  - autoscalingrunnersets
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - actions.summerwind.dev
  apiVersions:
  - v1alpha1
  resources:
  - horizontalrunnerautoscalers
  - runnerdeployments
  - runnerreplicasets
  - runners
  - runnersets
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - bootstrap.cluster.x-k8s.io
  apiVersions:
  - v1beta2
  - v1beta1
  resources:
  - kubeadmconfigtemplates
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - cluster.x-k8s.io
  apiVersions:
  - v1beta2
  - v1beta1
  resources:
  - clusterclasses
  - clusters
  - machinedeployments
  - machinepools
  - machines
  - machinesets
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - controlplane.cluster.x-k8s.io
  apiVersions:
  - v1beta2
  - v1beta1
  resources:
  - kubeadmcontrolplanes
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - core.gardener.cloud
  apiVersions:
  - v1beta1
  resources:
  - shoots
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - extensions.gardener.cloud
  apiVersions:
  - v1alpha1
  resources:
  - workers
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - hypershift.openshift.io
  apiVersions:
  - v1beta1
  resources:
  - hostedclusters
  - nodepools
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - infrastructure.cluster.x-k8s.io
  apiVersions:
  - v1beta2
  - v1beta1
  - v1alpha1
  resources:
  - '*'
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - karpenter.azure.com
  apiVersions:
  - v1beta1
  - v1alpha2
  resources:
  - aksnodeclasses
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - karpenter.k8s.aws
  apiVersions:
  - v1
  resources:
  - ec2nodeclasses
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - karpenter.sh
  apiVersions:
  - v1
  resources:
  - nodepools
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - provisioning.cattle.io
  apiVersions:
  - v1
  resources:
  - clusters
  operations:
  - CREATE
  - UPDATE
- apiGroups:
  - rke-machine-config.cattle.io
  apiVersions:
  - v1
  resources:
  - '*'
  operations:
  - CREATE
  - UPDATE
annotations:
  io.artifacthub.displayName: poolwarden
  io.artifacthub.keywords: actions-runner-controller, cluster-api, gardener, hypershift, karpenter, rancher, rollout, finalizer
  io.artifacthub.resources: RunnerDeployment, RunnerReplicaSet, RunnerSet, Runner, HorizontalRunnerAutoscaler, AutoscalingRunnerSet, MachineDeployment, MachineSet, MachinePool, KubeadmControlPlane, Cluster, ClusterClass, KubeadmConfigTemplate, *MachineTemplate, Machine, Shoot, Worker, NodePool, HostedCluster, NodePool, EC2NodeClass, AKSNodeClass, Cluster, *Config
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.description: Forecasts rollouts of CI-runner and worker-node pools, and guards their selectors, finalizers and credentials
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.ociUrl: registry.example.com/poolwarden
  io.kubewarden.policy.severity: medium
  io.kubewarden.policy.title: poolwarden
  io.kubewarden.policy.version: 0.1.0
mutating: true
backgroundAudit: true
contextAwareResources:
- apiVersion: actions.github.com/v1alpha1
  kind: AutoscalingRunnerSet
- apiVersion: actions.summerwind.dev/v1alpha1
  kind: RunnerDeployment
- apiVersion: actions.summerwind.dev/v1alpha1
  kind: RunnerReplicaSet
- apiVersion: actions.summerwind.dev/v1alpha1
  kind: RunnerSet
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
- apiVersion: core.gardener.cloud/v1beta1
  kind: Shoot
- apiVersion: hypershift.openshift.io/v1beta1
  kind: HostedCluster
- apiVersion: hypershift.openshift.io/v1beta1
  kind: NodePool
- apiVersion: karpenter.azure.com/v1alpha2
  kind: AKSNodeClass
- apiVersion: karpenter.azure.com/v1beta1
  kind: AKSNodeClass
- apiVersion: karpenter.k8s.aws/v1
  kind: EC2NodeClass
- apiVersion: karpenter.sh/v1
  kind: NodePool
- apiVersion: provisioning.cattle.io/v1
  kind: Cluster
- apiVersion: v1
  kind: Secret
executionMode: kubewarden-wapc
policyType: kubernetes
hostCapabilities:
- kubernetes/get_resource
- kubernetes/list_resources_all
