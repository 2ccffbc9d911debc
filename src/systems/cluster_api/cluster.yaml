group: cluster.x-k8s.io
kind: Cluster
plural: clusters
versions: [v1beta2, v1beta1]
# A class's patches can read the Cluster's annotations, so a new one could roll every pool.
stamped: false

finalizers:
  - name: cluster.cluster.x-k8s.io
    leak: a deletion leaves the cloud resources behind, and the machines hang without their Cluster

shape:
  spec.topology.controlPlane.variables.overrides[].name: string
  spec.topology.variables[].name: string
  spec.topology.version: string
  spec.topology.workers.machineDeployments[].replicas: integer
  spec.topology.workers.machineDeployments[].variables.overrides[].name: string
  spec.topology.workers.machinePools[].replicas: integer
  spec.topology.workers.machinePools[].variables.overrides[].name: string
  status: any

# A worker that is removed has only an old side. Nothing but a pause that lasts holds it back.
facts:
  paused:
    any:
      - {path: spec.paused, of: new, is: [true]}
      - {path: 'metadata.annotations["cluster.x-k8s.io/paused"]', of: new, set: true}
  onDelete: {code: stays-on-delete, of: member}
  upgradeHeld: {all: [{code: holds-pending-upgrade, of: new}, {code: is-upgrade-held, of: member}]}
  backdated: {code: is-worker-backdated, of: member}
  otherAnnotations: {code: has-other-annotations, of: new}

pools:
  - name: control-plane
    when: {path: spec.topology, form: [pruned], set: true}
    count: [spec.topology.controlPlane.replicas]
    holds:
      - &paused {when: paused, text: until the Cluster's pause ends}
    notes:
      - effect: replace
        when:
          any:
            - {path: spec.topology.controlPlane.deletion.nodeDrainTimeoutSeconds, above: 0}
            - not: {path: spec.topology.controlPlane.nodeDrainTimeout, is: [null, 0s]}
        text: nodeDrainTimeout is set, so when it ends the remaining pods go in spite of PodDisruptionBudgets
    inputs:
      - &version {path: spec.topology.version, form: [text, with-v], effect: replace, print: true}
      - &class
        path: spec.topology.classRef.name
        else: spec.topology.class
        effect: replace
        certainty: may
        print: true
        note: &rendered a pool rolls only if the class renders other templates for it
      - &classNamespace
        path: spec.topology.classRef.namespace
        else: spec.topology.classNamespace
        forecastIf: {code: changes-class-namespace, of: new}
        shownAt: [spec.topology.classRef.namespace, spec.topology.classNamespace]
        effect: replace
        certainty: may
        note: *rendered
      - &network
        path: spec.clusterNetwork
        since: 3
        form: [only: [pods, serviceDomain, services], pruned]
        effect: replace
        certainty: may
        note: *rendered
      - code: control-plane-variables
        name: spec.topology.variables
        form: []
        effect: replace
        certainty: may
        note: *rendered
      - path: spec.topology.controlPlane.variables.overrides
        form: [variables]
        effect: replace
        certainty: may
        note: *rendered
      - path: spec.topology.controlPlane.rollout.after
        forecastIf: {not: {code: is-control-plane-backdated, of: new}}
        form: [instant]
        weigh: newly-set
        effect: replace
        certainty: likely
        hashed: false
        print: true
        note: once that time has passed, every older machine is replaced, without another write

  - each: spec.topology.workers.machineDeployments
    count: [code: worker-count]
    size: {exact: [.replicas]}
    holds:
      - *paused
      - &held {when: upgradeHeld, text: until the annotation that holds its upgrade goes}
      - &onDelete {when: onDelete, text: until you delete each machine (OnDelete)}
    notes:
      - effect: replace
        when:
          any:
            - {path: .deletion.nodeDrainTimeoutSeconds, above: 0}
            - not: {path: .nodeDrainTimeout, is: [null, 0s]}
        text: nodeDrainTimeout is set, so when it ends the remaining pods go in spite of PodDisruptionBudgets
    inputs:
      - *version
      - *class
      - *classNamespace
      - *network
      - code: deployment-variables
        name: spec.topology.variables
        form: []
        effect: replace
        certainty: may
        note: *rendered
      - &overrides {path: .variables.overrides, form: [variables], effect: replace, certainty: may, note: *rendered}
      - {path: .class, effect: replace, certainty: likely, print: true}
      # Without one of its own, a worker has its class's.
      - {path: .failureDomain, weigh: unless-default, effect: replace, print: true}
      - path: .rollout.after
        forecastIf: {not: backdated}
        form: [instant]
        weigh: newly-set
        effect: replace
        certainty: likely
        hashed: false
        print: true
        note: older machines are replaced once that time has passed; a rollout block also displaces the class's strategy, even OnDelete

  - each: spec.topology.workers.machinePools
    count: [code: worker-count]
    size: {exact: [.replicas]}
    holds: [*paused, *held]
    inputs:
      - {path: spec.topology.version, form: [text, with-v], effect: replace, certainty: likely, print: true}
      - *class
      - *classNamespace
      - *network
      - code: machine-pool-variables
        name: spec.topology.variables
        form: []
        effect: replace
        certainty: may
        note: *rendered
      - *overrides
      # Its own name makes a token tell this pool from a deployment that it replaces.
      - {path: .class, name: machinePoolClass, effect: replace, certainty: likely, print: true}
      - {path: .failureDomains, effect: replace, certainty: may, print: true}

# The same pools, with what a lookup shows the class's patches to read: see builtins.rs.
members:
  - when: {path: .read, set: true}
    count: [code: worker-count]
    holds: [*paused, *onDelete]
    notes:
      - {effect: replace, text: "the class's patches read this as a builtin variable, so it can change the pool's templates"}
    inputs:
      - {path: metadata.labels, when: {path: .read.labels, is: [true]}, form: [labels], effect: replace, certainty: may}
      - {fact: otherAnnotations, name: metadata.annotations, when: {path: .read.annotations, is: [true]}, effect: replace, certainty: may}
      - {code: part-that-patches-read, name: spec.topology, form: [], effect: replace, certainty: may, print: [replicas]}
