group: cluster.x-k8s.io
kind: MachineDeployment
plural: machinedeployments
versions: [v1beta2, v1beta1]

finalizers:
  - name: cluster.x-k8s.io/machinedeployment
    leak: a deletion ends before the machines are gone, and only garbage collection takes them
  - name: machinedeployment.topology.cluster.x-k8s.io
    leak: a deletion leaves the copies of its templates behind until the Cluster goes

shape:
  spec.selector.matchExpressions[].values: string-list
  spec.selector.matchLabels: string-map
  spec.template.metadata.labels: string-map
  spec.template.spec.bootstrap.configRef: map
  spec.template.spec.infrastructureRef: map
  spec.template.spec.version: string

facts:
  paused:
    any:
      - {path: spec.paused, is: [true]}
      - {path: 'metadata.annotations["cluster.x-k8s.io/paused"]', set: true}
  onDelete: {code: is-on-delete}
  backdated: {code: is-backdated, of: new}

pools:
  - name: machines
    count: [spec.replicas, status.replicas]
    holds:
      - {when: paused, text: until the pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
    notes:
      - effect: replace
        when:
          any:
            - {path: spec.template.spec.deletion.nodeDrainTimeoutSeconds, above: 0}
            - not: {path: spec.template.spec.nodeDrainTimeout, is: [null, 0s]}
        text: nodeDrainTimeout is set, so when it ends the remaining pods go in spite of PodDisruptionBudgets
    inputs:
      - {path: spec.template.spec.version, form: [text, with-v], effect: replace, print: true}
      - path: [spec.template.spec.infrastructureRef, spec.template.spec.bootstrap.configRef]
        form: [reference]
        # Only v1beta1 has these. They roll up to Cluster API 1.10, and later releases drop them.
        twin: [only: [uid, resourceVersion, fieldPath], pruned]
        effect: replace
        print: [name, kind]
      # An empty name differs from none.
      - {path: spec.template.spec.bootstrap.dataSecretName, form: [], effect: replace}
      - {path: spec.template.spec.failureDomain, effect: replace, print: true}
      - path: spec.rollout.after
        else: spec.rolloutAfter
        forecastIf: {not: backdated}
        form: [instant]
        weigh: newly-set
        effect: replace
        certainty: likely
        hashed: false
        print: true
        note: once that time has passed, every older machine is replaced, without another write
