# What each controller shows of its work. A kind is written Kind.group, and an entry without `kinds`
# holds for every kind, declared ones too. Paths are JSON pointers. The first entry that fits counts.
#
#   condition: [TYPE, STATUS]   an item of status.conditions
#   is: [PATH, VALUE]
#   below: [PATH, PATH]         both are numbers, and the first is the smaller
#   listsPool: PATH             a list that holds the pool's name, or an item of that name

rolling:
  - kinds: &hypershift-pool [NodePool.hypershift.openshift.io]
    when: {condition: [UpdatingVersion, "True"]}
    says: its nodes are moving to a new release
  - kinds: *hypershift-pool
    when: {condition: [UpdatingConfig, "True"]}
    says: its nodes are moving to a new configuration
  - kinds: *hypershift-pool
    when: {condition: [UpdatingPlatformMachineTemplate, "True"]}
    says: its nodes are moving to a new machine template
  - kinds: [AutoscalingRunnerSet.actions.github.com]
    when: {is: [/status/phase, Pending]}
    says: the controller is applying a change
  - kinds: &shoot [Shoot.core.gardener.cloud]
    when: {listsPool: /status/inPlaceUpdates/pendingWorkerUpdates/autoInPlaceUpdate}
    says: its nodes are being updated in place
  - kinds: [Shoot.core.gardener.cloud, Worker.extensions.gardener.cloud]
    when: {is: [/status/lastOperation/state, Processing]}
    says: Gardener is at work on it, and does not tell which pools that rolls, if any
  - kinds: [Cluster.provisioning.cattle.io]
    when: {condition: [Updated, Unknown]}
    says: Rancher is at work on it, and does not tell which pools that rolls, if any
  - when: {condition: [RollingOut, "True"]}
    says: its controller reports a rollout
  - when: {below: [/status/upToDateReplicas, /status/replicas]}
    says: not all of its members are up to date
  - when: {below: [/status/updatedReplicas, /status/replicas]}
    says: not all of its members are up to date

# Holds that only the status shows. The others are part of a kind's description.
held:
  - kinds: *shoot
    when: {listsPool: /status/inPlaceUpdates/pendingWorkerUpdates/manualInPlaceUpdate}
    says: an update in place waits until you select its nodes
  - kinds: *shoot
    when: {listsPool: /status/credentials/rotation/certificateAuthorities/pendingWorkersRollouts}
    says: a rotation waits for the operation rotate-rollout-workers
  - kinds: *shoot
    when: {listsPool: /status/credentials/rotation/serviceAccountKey/pendingWorkersRollouts}
    says: a rotation waits for the operation rotate-rollout-workers

# Fields whose removal ends a pause. One that holds a time in the past has ended already.
pauses:
  - kinds: [NodePool.hypershift.openshift.io, HostedCluster.hypershift.openshift.io]
    at: /spec/pausedUntil
  - kinds: [Cluster.cluster.x-k8s.io, MachineDeployment.cluster.x-k8s.io]
    at: /spec/paused
  - kinds: []
    at: /metadata/annotations/cluster.x-k8s.io~1paused

# `next` lists what it waits for. {namespace} stands for the object's.
finalizers:
  - names: [foregroundDeletion, orphan]
    waitsFor: the garbage collector to deal with the objects that it owns
  - names: [autoscalingrunnerset.actions.github.com/finalizer]
    waitsFor: ARC to stop the listener, let running jobs end, and deregister at GitHub, which needs its Secret
    next: kubectl get ephemeralrunnersets,ephemeralrunners -n {namespace}
  - names: [runner.actions.summerwind.dev]
    waitsFor: ARC's controller, which removes it at once if it is running
  - names: [hypershift.openshift.io/finalizer]
    kinds: *hypershift-pool
    waitsFor: HyperShift to drain and delete its machines
    next: kubectl get machines.cluster.x-k8s.io -A
  - names: [hypershift.openshift.io/finalizer]
    waitsFor: HyperShift to delete its NodePools, its control plane and its cloud resources
    next: kubectl get nodepools.hypershift.openshift.io -n {namespace}
  - names: [hypershift.io/aws-oidc-discovery, hypershift.io/gcp-oidc-discovery]
    waitsFor: HyperShift to delete the OIDC documents from their bucket
  - names: [hypershift.openshift.io/dedicated-request-serving-scheduler]
    waitsFor: HyperShift to release the cluster's dedicated nodes
  - names: [openshift.io/destroy-cluster]
    waitsFor: the `hcp destroy cluster` command that added it to finish
  - names: [gardener]
    waitsFor: gardenlet to delete its machines, its control plane and its infrastructure
  - names: [gardener.cloud/reference-protection]
    waitsFor: Gardener to release the Secrets and ConfigMaps that it refers to
  - names: [extensions.gardener.cloud/worker]
    waitsFor: the provider's extension to drain and delete its machines
    next: kubectl get machines.machine.sapcloud.io -n {namespace}
  - names:
      - cluster.cluster.x-k8s.io
      - cluster.x-k8s.io/machinedeployment
      - cluster.x-k8s.io/machineset
      - kubeadm.controlplane.cluster.x-k8s.io
      - machinepool.cluster.x-k8s.io
    waitsFor: Cluster API to delete its machines, which a pause stops
    next: kubectl get machines.cluster.x-k8s.io -n {namespace}
  - names: [machinedeployment.topology.cluster.x-k8s.io, machineset.topology.cluster.x-k8s.io]
    waitsFor: Cluster API to delete its copies of the templates
  - names: [karpenter.k8s.aws/termination, karpenter.azure.com/termination]
    waitsFor: the last node of this class to go
    next: kubectl get nodeclaims.karpenter.sh
  - names: [wrangler.cattle.io/provisioning-cluster-remove, wrangler.cattle.io/rke-cluster-remove]
    waitsFor: Rancher to delete its machines and its management Cluster
    next: kubectl get machines.cluster.x-k8s.io -n {namespace}

# Finalizers that only the deletion of another object removes: one of the kind `by`, in the same
# namespace, with the held object's name in one of these annotations.
released:
  - finalizer: actions.github.com/cleanup-protection
    by: AutoscalingRunnerSet.actions.github.com
    annotations:
      actions.github.com/cleanup-github-secret-name: Secret
      actions.github.com/cleanup-kubernetes-mode-role-binding-name: RoleBinding
      actions.github.com/cleanup-kubernetes-mode-role-name: Role
      actions.github.com/cleanup-kubernetes-mode-service-account-name: ServiceAccount
      actions.github.com/cleanup-manager-role-binding: RoleBinding
      actions.github.com/cleanup-manager-role-name: Role
      actions.github.com/cleanup-no-permission-service-account-name: ServiceAccount
