approval:
  minAffected: 10
kinds:
  - group: cluster.k8s.io
    kind: MachineDeployment
    plural: machinedeployments
    versions: [v1alpha1]
    finalizers:
      - name: foregroundDeletion
        leak: it is gone before its machines are
    pools:
      - name: machines
        count: [{path: spec.replicas, default: 1}, status.replicas]
        holds:
          - when: {path: spec.paused, is: [true]}
            text: until the pause ends
        inputs:
          - path: spec.template.spec.versions.kubelet
            effect: replace
            print: true
          - path: spec.template.spec.providerSpec
            effect: replace
            print: [.instanceType]
          - path: spec.template.spec
            form: [without: [providerSpec, versions], pruned]
            effect: replace
          - path: spec.template.metadata
            effect: replace
