# A class has no pools. Its members are the pools of the Clusters that use it: see class.rs.
group: cluster.x-k8s.io
kind: ClusterClass
plural: clusterclasses
versions: [v1beta2, v1beta1]

shape:
  spec.patches: list
  spec.variables: list
  spec.workers.machineDeployments: list
  spec.workers.machinePools: list

facts:
  paused: {code: is-cluster-paused, of: member}
  onDelete: {code: stays-on-delete, of: member}
  metadataRead: {code: patches-read-pool-metadata}

members:
  - when: {path: .list, set: false}
    count: [code: worker-count]
    holds: &holds
      - {when: paused, text: until the Cluster's pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
    notes: &notes
      - effect: replace
        text: a pool rolls only if its rendered templates differ, and then all Clusters of the class roll together
    inputs:
      - {code: control-plane-templates, name: spec.controlPlane, effect: replace, certainty: may, print: [name, kind]}
      - {path: spec.controlPlane.metadata, when: metadataRead, effect: replace, certainty: may}
      - &infrastructure
        code: cluster-template
        name: spec.infrastructure.templateRef
        effect: replace
        certainty: may
        print: [name, kind]
      - &patches {path: spec.patches, form: [items: [without: [description]]], effect: replace, certainty: may}
      - &defaults {path: spec.variables, form: [variable-defaults], effect: replace, certainty: may}

  - when: {path: .list, is: [machineDeployments]}
    count: [code: worker-count]
    holds: *holds
    notes: *notes
    inputs:
      - code: worker-class
        name: spec.workers.machineDeployments
        effect: replace
        certainty: may
        print: [name, kind, failureDomain]
      - {code: worker-class-metadata, name: spec.workers.machineDeployments, when: metadataRead, effect: replace, certainty: may}
      - *infrastructure
      - *patches
      - *defaults

  - when: {path: .list, is: [machinePools]}
    count: [code: worker-count]
    holds: *holds
    notes: *notes
    inputs:
      - {code: worker-class, name: spec.workers.machinePools, effect: replace, certainty: may, print: [name, kind]}
      - {code: worker-class-metadata, name: spec.workers.machinePools, when: metadataRead, effect: replace, certainty: may}
      - *infrastructure
      - *patches
      - *defaults
