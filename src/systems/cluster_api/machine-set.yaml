group: cluster.x-k8s.io
kind: MachineSet
plural: machinesets
versions: [v1beta2, v1beta1]

# A MachineDeployment's set carries copies of that deployment's annotations, ours among them.
managed:
  any:
    - {ownedBy: cluster.x-k8s.io}
    - {path: 'metadata.labels["cluster.x-k8s.io/deployment-name"]', set: true}

finalizers:
  - name: cluster.x-k8s.io/machineset
    leak: a deletion ends before the machines are gone, and only garbage collection takes them
  - name: machineset.topology.cluster.x-k8s.io
    leak: a deletion leaves the copies of its templates behind until the Cluster goes

shape:
  spec.selector.matchExpressions[].values: string-list
  spec.selector.matchLabels: string-map
  spec.template.metadata.labels: string-map
  spec.template.spec.bootstrap.configRef: map
  spec.template.spec.infrastructureRef: map
  spec.template.spec.version: string

pools:
  - name: machines
    count: [spec.replicas, status.replicas]
    holds:
      - when: {path: 'metadata.annotations["cluster.x-k8s.io/paused"]', set: true}
        text: until the pause ends
    notes:
      - effect: new-only
        text: a MachineSet never replaces a machine; delete each one, or use a MachineDeployment
    inputs:
      - {path: spec.template.spec.version, form: [text, with-v], effect: new-only, hashed: true, print: true}
      - path: [spec.template.spec.infrastructureRef, spec.template.spec.bootstrap.configRef]
        form: [reference]
        effect: new-only
        hashed: true
        print: [name, kind]
      - {path: spec.template.spec.bootstrap.dataSecretName, effect: new-only, hashed: true}
      - {path: spec.template.spec.failureDomain, effect: new-only, hashed: true, print: true}
