# A ConfigMap that NodePools or their HostedClusters name. The members are those NodePools.
group: ""
kind: ConfigMap
plural: configmaps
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
  config: {code: is-config, of: member}
  tuning: {code: is-tuning, of: member}
  trustBundle: {code: is-trust-bundle, of: member}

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
      - path: data.config
        when: config
        form: []
        weigh: other-document
        effect: config
        note: &watched HyperShift watches this object, so the edit acts without a write to the NodePool
      - {path: data.tuning, when: tuning, form: [], effect: config, certainty: may, note: *watched}
      - path: data["ca-bundle.crt"]
        when: trustBundle
        form: []
        effect: new-only
        note: new nodes can fail to join after this edit; make a ConfigMap with a new name, and set spec.additionalTrustBundle.name to it
