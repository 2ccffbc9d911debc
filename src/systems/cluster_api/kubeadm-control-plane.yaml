group: controlplane.cluster.x-k8s.io
kind: KubeadmControlPlane
plural: kubeadmcontrolplanes
versions: [v1beta2, v1beta1]

finalizers:
  - name: kubeadm.controlplane.cluster.x-k8s.io
    leak: a deletion leaves the machines hanging on a hook that only the control plane lifts

shape:
  spec.kubeadmConfigSpec.clusterConfiguration: map
  spec.kubeadmConfigSpec.initConfiguration: map
  spec.kubeadmConfigSpec.joinConfiguration: map
  spec.machineTemplate: map
  spec.version: string

facts:
  backdated: {code: is-backdated, of: new}
  firstMachineOutdated: {code: outdates-first-machine, of: new}

effects:
  # The machine that began the cluster is spared while it matches initConfiguration.
  join:
    - {when: firstMachineOutdated, effect: replace}
    - effect: replace
      certainty: likely
      note: the machine that began the cluster stays while it still matches initConfiguration

# The kubeadm configuration can hold passwords and tokens, so none of its values is printed.
pools:
  - name: control-plane
    count: [{path: spec.replicas, default: 1}, status.replicas]
    holds:
      - when: {path: 'metadata.annotations["cluster.x-k8s.io/paused"]', set: true}
        text: until the pause ends
    notes:
      - effect: replace
        when:
          any:
            - {path: spec.machineTemplate.spec.deletion.nodeDrainTimeoutSeconds, above: 0}
            - not: {path: spec.machineTemplate.nodeDrainTimeout, is: [null, 0s]}
        text: nodeDrainTimeout is set, so when it ends the remaining pods go in spite of PodDisruptionBudgets
    inputs:
      - {path: spec.version, form: [text, with-v], effect: replace, print: true}
      - code: machine-template
        name: spec.machineTemplate.spec.infrastructureRef
        shownAt: [spec.machineTemplate.spec.infrastructureRef, spec.machineTemplate.infrastructureRef]
        form: [reference]
        effect: replace
        print: [name, kind]

      # The order of arguments rolls, but v1beta1 has none, and both versions must give one hash.
      # So each of these has a row with sorted arguments, and a row that is not hashed.
      - {code: shared-config, name: spec.kubeadmConfigSpec, form: [sorted-arguments], forecastForm: [by-value], effect: replace}
      - {code: shared-config, name: spec.kubeadmConfigSpec, form: [], forecastForm: [by-value], effect: replace, hashed: false}
      - {path: spec.kubeadmConfigSpec.clusterConfiguration, since: 3, form: [empty-env-sources], effect: replace}
      - code: join-config
        name: spec.kubeadmConfigSpec.joinConfiguration
        form: [sorted-arguments]
        forecastForm: [by-value]
        effect: join
        hashed: true
      - {code: join-config, name: spec.kubeadmConfigSpec.joinConfiguration, form: [], forecastForm: [by-value], effect: join, hashed: false}
      - code: init-config
        name: spec.kubeadmConfigSpec.initConfiguration
        form: []
        forecastForm: [by-value]
        effect: replace
        certainty: may
        note: initConfiguration reaches only the machine that began the cluster, if that still exists
      # Not hashed, since v1beta1 has it as a duration in another place.
      - path: spec.kubeadmConfigSpec.joinConfiguration.timeouts.tlsBootstrapSeconds
        effect: replace
        certainty: likely
        hashed: false

      - path: spec.kubeadmConfigSpec.joinConfiguration.discovery
        form: [without: [timeout], pruned]
        effect: new-only
      - path:
          - spec.kubeadmConfigSpec.initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
          - spec.kubeadmConfigSpec.joinConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds
        effect: new-only

      - path:
          - spec.kubeadmConfigSpec.clusterConfiguration.apiServer.timeoutForControlPlane
          - spec.kubeadmConfigSpec.clusterConfiguration.clusterName
          - spec.kubeadmConfigSpec.clusterConfiguration.kubernetesVersion
          - spec.kubeadmConfigSpec.clusterConfiguration.networking
          - spec.kubeadmConfigSpec.joinConfiguration.discovery.timeout
          - spec.kubeadmConfigSpec.useExperimentalRetryJoin
        form: [zero-is-absent]
        effect: replace
        certainty: may
        note: whether this field of v1beta1 rolls depends on the release of Cluster API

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
      - code: certificate-days
        name: spec.rollout.before.certificatesExpiryDays
        shownAt: [spec.rollout.before.certificatesExpiryDays, spec.rolloutBefore.certificatesExpiryDays]
        weigh: raised
        effect: replace
        certainty: may
        print: true
        note: machines whose certificates expire within that many days are replaced
