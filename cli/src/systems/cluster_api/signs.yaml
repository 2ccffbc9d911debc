# What Cluster API shows of its work. tasks/status/signs.yaml explains the keys.

rolling:
  - kinds: [Cluster.cluster.x-k8s.io]
    when: {condition: [TopologyReconciled, "False"]}
    says: its topology has not reached all of its pools yet

# A MachineSet replaces no machine.
calm:
  - kinds: [MachineSet.cluster.x-k8s.io]
    when: {has: /status/observedGeneration}

# The annotation pauses whatever its value is.
pauses:
  - kinds: [Cluster.cluster.x-k8s.io, MachineDeployment.cluster.x-k8s.io]
    at: /spec/paused
  - at: /metadata/annotations/cluster.x-k8s.io~1paused

finalizers:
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
