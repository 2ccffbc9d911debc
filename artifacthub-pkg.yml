# Written by `make generate`. Do not edit.
annotations:
  kubewarden/contextAwareResources: |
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
  kubewarden/mutation: 'true'
  kubewarden/questions-ui: |
    questions:
    - description: A change that affects at least this many runners or nodes needs approval. The default is 10.
      group: Settings
      label: Approval threshold
      type: int
      variable: approval.minAffected
    - default: []
      description: 'What the policy may read from the cluster: any of secrets, nodepools, hostedclusters, autoscalingrunnersets, nodepools.karpenter.sh, clusters.provisioning.cattle.io, clusters.cluster.x-k8s.io, clusterclasses.cluster.x-k8s.io, machinedeployments.cluster.x-k8s.io, machinesets.cluster.x-k8s.io, machinepools.cluster.x-k8s.io, kubeadmcontrolplanes.controlplane.cluster.x-k8s.io, ec2nodeclasses.karpenter.k8s.aws, aksnodeclasses.karpenter.azure.com, runnerdeployments.actions.summerwind.dev, runnerreplicasets.actions.summerwind.dev, runnersets.actions.summerwind.dev, shoots.core.gardener.cloud.'
      group: Settings
      label: Lookups
      type: array[
      variable: lookups
    - default: []
      description: Usernames that are never denied. A trailing * matches any rest.
      group: Settings
      label: Exempt users
      type: array[
      variable: exemptUsers
    - default: warn
      description: Says which pools an update replaces, updates in place, restarts or does not reach.
      group: Rules
      label: rollout
      options:
      - warn
      - off
      type: enum
      variable: rules.rollout
    - default: fix
      description: Keeps a hash of each pool's configuration in an annotation.
      group: Rules
      label: rollout-hash
      options:
      - fix
      - off
      type: enum
      variable: rules.rollout-hash
    - default: deny
      description: Asks for an acknowledgement of a large rollout, once `approval` is set.
      group: Rules
      label: rollout-approval
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.rollout-approval
    - default: fix
      description: Fills in the selector that ARC assumes.
      group: Rules
      label: selector-default
      options:
      - fix
      - warn
      - off
      type: enum
      variable: rules.selector-default
    - default: deny
      description: Finds a selector that is malformed or misses its own runners.
      group: Rules
      label: selector-mismatch
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.selector-mismatch
    - default: warn
      description: Finds a selector that matches every runner, or that ARC can never settle on.
      group: Rules
      label: selector-broad
      options:
      - warn
      - deny
      - off
      type: enum
      variable: rules.selector-broad
    - default: fix
      description: Adds the finalizers that the scale-set chart's objects need for a clean uninstall.
      group: Rules
      label: finalizer-missing
      options:
      - fix
      - warn
      - deny
      - off
      type: enum
      variable: rules.finalizer-missing
    - default: fix
      description: Keeps a runner set's list of the objects to release complete.
      group: Rules
      label: cleanup-list
      options:
      - fix
      - warn
      - off
      type: enum
      variable: rules.cleanup-list
    - default: warn
      description: Says what leaks when a person removes a known finalizer.
      group: Rules
      label: finalizer-removed
      options:
      - warn
      - deny
      - off
      type: enum
      variable: rules.finalizer-removed
    - default: warn
      description: Finds a finalizer that ARC will never remove.
      group: Rules
      label: finalizer-unowned
      options:
      - warn
      - deny
      - off
      type: enum
      variable: rules.finalizer-unowned
    - default: warn
      description: Notices that a tracked Secret changed, and gets the new content delivered.
      group: Rules
      label: credentials-changed
      options:
      - warn
      - off
      type: enum
      variable: rules.credentials-changed
    - default: deny
      description: Finds an edit that breaks a pull Secret or a GitHub Secret in use.
      group: Rules
      label: credentials-invalid
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.credentials-invalid
    - default: deny
      description: Finds a name that does not fit the labels that ARC makes from it.
      group: Rules
      label: name-too-long
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.name-too-long
    - default: deny
      description: Finds a runner set whose minimum is above its maximum.
      group: Rules
      label: scale-bounds
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.scale-bounds
    - default: deny
      description: Finds a template from which no working runner can be made.
      group: Rules
      label: runner-template
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.runner-template
    - default: deny
      description: Finds runners that cannot register with GitHub.
      group: Rules
      label: github-target
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.github-target
    - default: deny
      description: Finds a HorizontalRunnerAutoscaler that can never scale.
      group: Rules
      label: autoscaler-config
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.autoscaler-config
    - default: deny
      description: Finds a runner set that the controller would delete for its version label.
      group: Rules
      label: version-label
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.version-label
    - default: deny
      description: Finds a change that an in-place Gardener pool cannot take.
      group: Rules
      label: in-place-immutable
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.in-place-immutable
    - default: warn
      description: Finds a new reference to a missing or unusable object, and the deletion of one in use.
      group: Rules
      label: missing-reference
      options:
      - warn
      - off
      type: enum
      variable: rules.missing-reference
    - default: warn
      description: Finds an update that drops what a controller recorded on the object.
      group: Rules
      label: dropped-annotation
      options:
      - warn
      - deny
      - off
      type: enum
      variable: rules.dropped-annotation
    - default: warn
      description: Finds an update that leaves a pool without a size, or a cluster without nodes that it needs.
      group: Rules
      label: scale-to-zero
      options:
      - warn
      - deny
      - off
      type: enum
      variable: rules.scale-to-zero
    - default: warn
      description: Finds configuration that is accepted but is unlikely to do what was meant.
      group: Rules
      label: suspect-config
      options:
      - warn
      - off
      type: enum
      variable: rules.suspect-config
    - default: warn
      description: Says that an object could not be read, and so was not judged.
      group: Rules
      label: malformed-object
      options:
      - warn
      - off
      type: enum
      variable: rules.malformed-object
    - default: deny
      description: Holds every change that would need approval, while `freeze` is set.
      group: Rules
      label: freeze
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.freeze
    - default: deny
      description: Refuses to delete an object that is marked as protected.
      group: Rules
      label: protected
      options:
      - deny
      - warn
      - off
      type: enum
      variable: rules.protected
    - default: fix
      description: Gives a new runner pool the node selector and tolerations of `defaults`.
      group: Rules
      label: pool-default
      options:
      - fix
      - warn
      - off
      type: enum
      variable: rules.pool-default
    - default: warn
      description: Finds a runner's pod that the API server would refuse.
      group: Rules
      label: pod-refused
      options:
      - warn
      - deny
      - off
      type: enum
      variable: rules.pod-refused
  kubewarden/resources: RunnerDeployment, RunnerReplicaSet, RunnerSet, Runner, HorizontalRunnerAutoscaler, AutoscalingRunnerSet, MachineDeployment, MachineSet, MachinePool, KubeadmControlPlane, Cluster, ClusterClass, KubeadmConfigTemplate, *MachineTemplate, Machine, Shoot, Worker, NodePool, HostedCluster, NodePool, EC2NodeClass, AKSNodeClass, Cluster, *Config
  kubewarden/rules: |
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
containersImages:
- image: registry.example.com/poolwarden:v0.1.0
  name: policy
createdAt: 2026-12-25T00:00:00Z
description: Forecasts rollouts of CI-runner and worker-node pools, and guards their selectors, finalizers and credentials
displayName: poolwarden
install: Install the Helm chart `deploy/chart`, as `docs/guide/install.md` shows. Its policies fail open and select core kinds by label, which a scaffolded manifest does not.
keywords:
- actions-runner-controller
- cluster-api
- gardener
- hypershift
- karpenter
- rancher
- rollout
- finalizer
license: Apache-2.0
name: poolwarden
version: 0.1.0
