# Rancher makes one such kind for each node driver, with the driver's flags as top-level fields.
group: rke-machine-config.cattle.io
kind: "*Config"
plural: "*"
versions: [v1]
ownsMembers: false

# The member is an item of a Cluster's machinePools.
facts:
  inUse: {code: is-in-use, of: member}
  rejoins: {path: .rejoins, set: true}

# A field that is newer than the pool's copy of the driver's schema is ignored, so nothing is sure.
effects:
  template:
    - {when: inUse, effect: replace, certainty: likely}
    - {effect: replace, certainty: may, note: "no Cluster owns this config, so probably no pool uses it yet"}
  rejoin:
    - {when: {path: .rejoins.isLikely, is: [true]}, effect: restart, certainty: likely}
    - {effect: restart, certainty: may}

# All machines as one pool, for the hash, the token, and a forecast without lookups.
pools:
  - name: nodes
    notes:
      - effect: replace
        when: inUse
        text: this acts at once on every pool that names the config; the clusters.provisioning.cattle.io lookup lists them with their sizes
      - effect: replace
        when: inUse
        text: if those are servers, RKE2 or K3s also restarts on the machines that joined them
    inputs: &inputs
      # Values can be secrets, so the forecast names nothing within a field.
      - {path: "*", form: [without: [common], pruned, values: [digest]], effect: template, hashed: true}

members:
  - when: {not: rejoins}
    count: &count [.quantity, .autoscalingMaxSize]
    holds:
      - {when: {path: .paused, is: [true]}, text: until the pool's pause ends}
    notes:
      - effect: replace
        when: {not: {path: .drainBeforeDelete, is: [true]}}
        text: machines are deleted without a drain, unless the pool sets drainBeforeDelete
    inputs: *inputs

  # A pool that keeps its machines, and loses the server that they joined.
  - when: rejoins
    count: *count
    holds:
      - {when: {path: .rejoins.isPaused, is: [true]}, text: until the pause of the servers' pool ends}
    inputs:
      - path: "*"
        form: [without: [common], pruned, values: [digest]]
        effect: rejoin
        gated: false
        note: a machine whose server goes away must restart to join another
