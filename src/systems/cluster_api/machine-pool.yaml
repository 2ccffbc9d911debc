group: cluster.x-k8s.io
kind: MachinePool
plural: machinepools
versions: [v1beta2, v1beta1]

finalizers:
  - name: machinepool.cluster.x-k8s.io
    leak: a deletion leaves the Node objects behind, and nothing waits for the cloud's group to go

shape:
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
      - {effect: replace, text: "the infrastructure provider decides whether, and how, a MachinePool rolls"}
    inputs:
      - {path: spec.template.spec.version, form: [text, with-v], effect: replace, certainty: likely, print: true}
      - path: [spec.template.spec.infrastructureRef, spec.template.spec.bootstrap.configRef]
        form: [reference]
        effect: replace
        certainty: may
        print: [name, kind]
      # Beside a configRef, it is the controller that writes this.
      - path: spec.template.spec.bootstrap.dataSecretName
        when: {path: spec.template.spec.bootstrap.configRef.name, form: [text], set: false}
        effect: replace
        certainty: may
      - {path: spec.failureDomains, effect: replace, certainty: may, print: true}
