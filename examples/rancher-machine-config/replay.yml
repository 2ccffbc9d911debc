# Written by `make replays`. Do not edit.
- request: |
    !KubernetesListResourceAll
    api_version: provisioning.cattle.io/v1
    kind: Cluster
    field_masks:
    - spec.rkeConfig.machinePools.autoscalingMaxSize
    - spec.rkeConfig.machinePools.controlPlaneRole
    - spec.rkeConfig.machinePools.drainBeforeDelete
    - spec.rkeConfig.machinePools.etcdRole
    - spec.rkeConfig.machinePools.machineConfigRef
    - spec.rkeConfig.machinePools.name
    - spec.rkeConfig.machinePools.paused
    - spec.rkeConfig.machinePools.quantity
    - spec.rkeConfig.upgradeStrategy
  response:
    payload: '{"apiVersion":"provisioning.cattle.io/v1","items":[{"apiVersion":"provisioning.cattle.io/v1","kind":"Cluster","metadata":{"annotations":{},"managedFields":[],"name":"shop","namespace":"fleet-default"},"spec":{"rkeConfig":{"machinePools":[{"controlPlaneRole":true,"etcdRole":true,"machineConfigRef":{"kind":"Amazonec2Config","name":"shop-servers"},"name":"servers","quantity":3},{"machineConfigRef":{"kind":"Amazonec2Config","name":"shop-workers"},"name":"workers","quantity":20}]}}}],"kind":"ClusterList","metadata":{}}'
    type: Success
  type: Exchange
