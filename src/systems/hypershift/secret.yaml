# A Secret that HostedClusters name. The members are the NodePools of those clusters.
group: ""
kind: Secret
plural: secrets
versions: [v1]
anyVersion: true

shape:
  data: string-map
  stringData: string-map

facts:
  noMachines: {any: [{code: has-no-machines, of: member}, {path: .spec.platform.type, is: [IBMCloud]}]}
  inPlace: {code: is-in-place, of: member}
  onDelete: {code: is-on-delete, of: member}
  paused: {code: is-pool-paused, of: member}
  clusterPaused: {code: is-held-by-cluster, of: member}
  pullSecret: {code: is-pull-secret, of: member}
  sshKey: {code: is-ssh-key, of: member}
  # There a DaemonSet copies new credentials to running nodes.
  synced:
    all:
      - not: {any: [noMachines, inPlace]}
      - {path: .spec.platform.type, is: [AWS, Azure]}

effects:
  # Part of the nodes' configuration.
  config:
    - {when: noMachines, effect: new-only}
    - {when: inPlace, effect: in-place}
    - {effect: replace}

members:
  - count: [code: node-count]
    holds:
      - {when: paused, text: until the NodePool's pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
      - {when: clusterPaused, text: until the HostedCluster's pause ends}
    notes:
      - {effect: in-place, text: each node is drained and rebooted on its machine}
    inputs:
      - path: data[".dockerconfigjson"]
        when: {all: [pullSecret, {not: synced}]}
        form: []
        effect: new-only
      - path: data["id_rsa.pub"]
        when: sshKey
        form: []
        effect: config
        note: HyperShift watches this object, so the edit acts without a write to the NodePool
