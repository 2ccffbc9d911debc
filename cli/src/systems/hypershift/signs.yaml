# What HyperShift shows of its work. tasks/status/signs.yaml explains the keys.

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

calm:
  - kinds: *hypershift-pool
    when: {condition: [UpdatingVersion, "False"]}
  - kinds: *hypershift-pool
    when: {condition: [UpdatingConfig, "False"]}
  - kinds: *hypershift-pool
    when: {condition: [Ready, "True"]}

pauses:
  - kinds: [NodePool.hypershift.openshift.io, HostedCluster.hypershift.openshift.io]
    at: /spec/pausedUntil
    isTimed: true

finalizers:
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
