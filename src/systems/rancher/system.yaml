- id: rancher
  title: Rancher (management cluster)
  # The UI impersonates its user, so only Rancher's own controllers have this name.
  controllers: ["system:serviceaccount:cattle-system:rancher"]
  lookups: [clusters.provisioning.cattle.io]
  listedFields:
    clusters.provisioning.cattle.io:
      - spec.rkeConfig.machinePools.autoscalingMaxSize
      - spec.rkeConfig.machinePools.controlPlaneRole
      - spec.rkeConfig.machinePools.drainBeforeDelete
      - spec.rkeConfig.machinePools.etcdRole
      - spec.rkeConfig.machinePools.machineConfigRef
      - spec.rkeConfig.machinePools.name
      - spec.rkeConfig.machinePools.paused
      - spec.rkeConfig.machinePools.quantity
      # It shows that a cluster without pools has an rkeConfig, and so has nodes of its own.
      - spec.rkeConfig.upgradeStrategy
  kinds:
    - {file: cluster, checks: CLUSTER}
    - {file: machine-config, checks: MACHINE_CONFIG}
