# The webhooks' defaults that reach a machine, such as the `v` of a version, are not here: the
# policy itself takes them for equal, since it can be called before those webhooks.
writtenByOthers:
  - cluster.x-k8s.io/cluster-name
  - cluster.x-k8s.io/conversion-data
  - machinedeployment.clusters.x-k8s.io/*
  - topology.cluster.x-k8s.io/owned
kinds:
  - group: cluster.x-k8s.io
    kind: MachineDeployment
    kept: &scaled
      # An autoscaler writes it.
      - paths: [spec.replicas]
  - group: cluster.x-k8s.io
    kind: MachineSet
    kept: *scaled
  - group: cluster.x-k8s.io
    kind: MachinePool
    kept:
      - paths: [spec.replicas, spec.providerIDList]
      - {paths: [spec.template.spec.bootstrap.dataSecretName], ifSet: spec.template.spec.bootstrap.configRef}
  - group: cluster.x-k8s.io
    kind: Cluster
    kept:
      - paths: [spec.controlPlaneEndpoint]
      - {paths: [spec.controlPlaneRef, spec.infrastructureRef], ifSet: spec.topology}
