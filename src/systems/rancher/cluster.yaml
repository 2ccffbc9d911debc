group: provisioning.cattle.io
kind: Cluster
plural: clusters
versions: [v1]

finalizers:
  - name: wrangler.cattle.io/provisioning-cluster-remove
    leak: a deletion can leave the management Cluster and the machines behind
  - name: wrangler.cattle.io/rke-cluster-remove
    leak: a deletion can leave the control plane's objects and the machines behind
  - name: wrangler.cattle.io/cloud-config-secret-remover
    leak: a deletion can leave the cloud provider's Secret behind
  - name: auth.cattle.io/capi-resources-cleanup
    leak: a deletion can leave the roles for its Cluster API objects behind

shape:
  spec.kubernetesVersion: string
  spec.rkeConfig.machineGlobalConfig: map
  spec.rkeConfig.machinePools[].labels: string-map
  spec.rkeConfig.machinePools[].machineConfigRef: map
  spec.rkeConfig.machineSelectorConfig[].config: map
  spec.rkeConfig.machineSelectorFiles[].fileSources[]: map
  spec.rkeConfig.rotateCertificates.services: string-list

facts:
  # Its nodes register themselves. A Cluster without rkeConfig is imported or hosted.
  custom:
    all:
      - {path: spec.rkeConfig, set: true}
      - {path: "spec.rkeConfig.machinePools[0]", set: false}
  etcd: {path: .etcdRole, is: [true]}
  server: {any: [etcd, {path: .controlPlaneRole, is: [true]}]}
  paused: {code: is-paused-and-kept, of: member}
  certificatesReached: {code: is-reached-by-rotation, of: member}
  nodeDriver: {path: .machineConfigRef.apiVersion, is: [null, "", rke-machine-config.cattle.io/v1]}
  otherInfrastructure:
    not: {path: spec.rkeConfig.infrastructureRef.apiVersion, is: [null, "", rke.cattle.io/v1]}
  usesUserdata:
    all: [otherInfrastructure, {path: .userdata.inlineUserdata, form: [text], set: true}]
  # Without one of these keys, Rancher ignores the whole block.
  usesS3:
    any:
      - {of: old, path: spec.rkeConfig.etcd.s3, form: &s3 [only: [bucket, cloudCredentialName, endpoint, folder, region], pruned], set: true}
      - {of: new, path: spec.rkeConfig.etcd.s3, form: *s3, set: true}
  # Every server gets the API server's argument, but only the control plane gets the file.
  podSecurityReached:
    any:
      - {path: .controlPlaneRole, is: [true]}
      - {of: old, path: spec.defaultPodSecurityAdmissionConfigurationTemplateName, is: [null, ""]}
      - {of: new, path: spec.defaultPodSecurityAdmissionConfigurationTemplateName, is: [null, ""]}
  serversDrained: {path: spec.rkeConfig.upgradeStrategy.controlPlaneDrainOptions.enabled, is: [true]}
  workersDrained: {path: spec.rkeConfig.upgradeStrategy.workerDrainOptions.enabled, is: [true]}
  undrained:
    any:
      - all: [server, not: serversDrained]
      - all: [not: server, not: workersDrained]

effects:
  reference:
    - when: nodeDriver
      effect: replace
      certainty: likely
      note: only the content of a machine config counts, so an exact copy replaces nothing
    - {effect: replace}

# A pause holds new machines, but not the plan of files and commands that running ones follow.
# So each row of that plan has `timing: now`.
pools:
  - each: spec.rkeConfig.machinePools
    inherit:
      .hostnameLengthLimit: spec.rkeConfig.machinePoolDefaults.hostnameLengthLimit
    count: [.quantity, .autoscalingMaxSize]
    size: {max: [.quantity, .autoscalingMaxSize], min: [.quantity]}
    holds:
      - {when: paused, text: until the pool's pause ends}
    notes:
      - effect: replace
        when: &kept {not: {path: .drainBeforeDelete, is: [true]}}
        text: &deleted machines are deleted without a drain, unless the pool sets drainBeforeDelete
      - {effect: remove, when: *kept, text: *deleted}
      - effect: replace
        when: {all: [not: *kept, not: {path: .drainBeforeDeleteTimeout, is: [null, 0s]}]}
        text: drainBeforeDeleteTimeout is set, so when it ends the remaining pods go in spite of PodDisruptionBudgets
      - &upgrade {effect: in-place, text: the new version is installed on the same machines}
      - &restart {effect: restart, text: RKE2 or K3s restarts on the same machines}
      - effect: in-place
        when: undrained
        text: &undrained that happens without a drain, unless upgradeStrategy enables one
      - {effect: restart, when: undrained, text: *undrained}
    inputs:
      # The machine template.
      - {path: [.machineConfigRef.kind, .machineConfigRef.name], effect: reference, print: true}
      - path: .machineConfigRef.apiVersion
        form: [text, drop: [rke-machine-config.cattle.io/v1]]
        effect: replace
        print: true
      - name: .dynamicSchemaSpec
        code: changed-schemas
        effect: replace
        certainty: may
        note: the driver's schema decides which fields of the machine config count
      - {path: .userdata.inlineUserdata, when: otherInfrastructure, effect: replace}
      - {name: .userdata, fact: usesUserdata, effect: replace}
      - {path: .hostnameLengthLimit, form: [zero-is-absent], effect: new-only, certainty: likely, print: true}

      # The pool's part of the plan.
      - {path: .labels, form: [labels], effect: restart, certainty: likely, timing: now}
      - {path: .taints, form: [pruned, set], effect: restart, certainty: likely, timing: now}
      - path: [.etcdRole, .controlPlaneRole, .workerRole]
        form: [keep: [true]]
        effect: restart
        certainty: may
        timing: now
        print: true
        note: &relabelled running machines are reconfigured and not rebuilt; a new pool is the safer way
      - path: .machineOS
        form: [text, drop: [linux]]
        effect: restart
        certainty: may
        timing: now
        print: true
        note: *relabelled

      # The cluster's part of the plan, for every pool.
      - &version {path: spec.kubernetesVersion, effect: in-place, timing: now, print: true}
      - &agentConfig
        name: spec.rkeConfig.machineGlobalConfig
        code: agent-config
        shownAt: &configs [spec.rkeConfig.machineGlobalConfig, spec.rkeConfig.machineSelectorConfig]
        form: [values: [digest]]
        effect: restart
        certainty: likely
        timing: now
      - &uncertainConfig
        name: spec.rkeConfig.machineSelectorConfig
        code: uncertain-config
        shownAt: *configs
        form: [values: [digest]]
        effect: restart
        certainty: may
        timing: now
      - &configBesideFile
        name: spec.rkeConfig.machineGlobalConfig
        code: config-beside-file
        since: 3
        shownAt: *configs
        form: [values: [digest]]
        effect: restart
        certainty: likely
        timing: now
      - &files
        name: spec.rkeConfig.machineSelectorFiles
        code: selected-files
        weigh: other-files
        effect: restart
        timing: now
      - &uncertainFiles
        name: spec.rkeConfig.machineSelectorFiles
        code: uncertain-files
        effect: restart
        certainty: may
        timing: now
      - &mirrors {path: spec.rkeConfig.registries.mirrors, effect: restart, timing: now}
      # Another Secret can have the same content.
      - &registries
        path: spec.rkeConfig.registries.configs
        form: [values: [without: [authConfigSecretName, tlsSecretName]], zero-is-absent]
        twin: [zero-is-absent]
        effect: restart
        timing: now
      - &registriesFile
        path: spec.rkeConfig.registries
        since: 3
        form: [registries-file]
        effect: restart
        timing: now
        note: even an empty registries block or an empty entry in it changes the machines' registries.yaml
      - &generation
        path: spec.rkeConfig.provisionGeneration
        form: [zero-is-absent]
        effect: restart
        timing: now
        print: true
      - &restore
        path: spec.rkeConfig.etcdSnapshotRestore
        when: {path: spec.rkeConfig.etcdSnapshotRestore.name, form: [text], set: true}
        form: [zero-is-absent]
        effect: restart
        timing: now
        print: true
        note: this restores etcd, so the cluster's state goes back to the time of the snapshot
      - &installer
        path: [spec.agentEnvVars, spec.rkeConfig.networking.stackPreference]
        effect: restart
        certainty: may
        timing: now

      # The same, for the pools with some role.
      - name: spec.rkeConfig.machineGlobalConfig
        code: server-config
        shownAt: *configs
        when: server
        form: [values: [digest]]
        effect: restart
        certainty: likely
        timing: now
      - {path: spec.rkeConfig.etcd, when: etcd, form: [without: [s3], zero-is-absent], effect: restart, timing: now, print: true}
      - path: spec.rkeConfig.etcd.s3
        when: etcd
        forecastIf: usesS3
        form: [without: [cloudCredentialName], zero-is-absent]
        twin: [zero-is-absent]
        effect: restart
        timing: now
      - {path: spec.localClusterAuthEndpoint.enabled, when: server, form: [keep: [true]], effect: restart, timing: now, print: true}
      - {path: spec.defaultPodSecurityAdmissionConfigurationTemplateName, when: server, forecastIf: podSecurityReached, effect: restart, certainty: likely, timing: now, print: true}
      - {path: 'metadata.annotations["provisioning.cattle.io/rke2-prime-enabled"]', when: server, effect: restart, certainty: may, timing: now}
      - {path: spec.rkeConfig.rotateEncryptionKeys.generation, when: server, effect: restart, retired: true}
      - {path: spec.rkeConfig.rotateCertificates.generation, when: certificatesReached, effect: restart, retired: true}
      - {path: spec.rkeConfig.rotateEncryptionKeys, since: 3, when: server, form: [generation], weigh: newly-set, effect: restart, timing: now, print: true}
      - {path: spec.rkeConfig.rotateCertificates, since: 3, when: certificatesReached, form: [generation], weigh: other-generation, effect: restart, timing: now, print: true}

      # What other pools do to this one. Their own change is what needs approval.
      - name: spec.rkeConfig.machinePools
        code: departing-servers
        weigh: rejoins-now
        effect: restart
        gated: false
        timing: now
        note: &rejoin a machine whose server goes away must restart to join another
      - name: spec.rkeConfig.machinePools
        code: departing-servers
        weigh: rejoins-after-pause
        effect: restart
        gated: false
        timing: [{text: until the pause of the servers' pool ends}]
        note: *rejoin

  # The nodes of a custom cluster, which have every role among them.
  - name: nodes
    when: custom
    notes:
      - *upgrade
      - *restart
      - {effect: in-place, when: &someUndrained {not: {all: [serversDrained, workersDrained]}}, text: *undrained}
      - {effect: restart, when: *someUndrained, text: *undrained}
    inputs:
      - *version
      - *agentConfig
      - *uncertainConfig
      - *configBesideFile
      - *files
      - *uncertainFiles
      - *mirrors
      - *registries
      - *registriesFile
      - *generation
      - *restore
      - *installer
      - name: spec.rkeConfig.machineGlobalConfig
        code: server-config
        shownAt: *configs
        form: [values: [digest]]
        effect: restart
        certainty: likely
      - {path: spec.rkeConfig.etcd, form: [without: [s3], zero-is-absent], effect: restart, print: true}
      - {path: spec.rkeConfig.etcd.s3, forecastIf: usesS3, form: [without: [cloudCredentialName], zero-is-absent], twin: [zero-is-absent], effect: restart}
      - {path: spec.localClusterAuthEndpoint.enabled, form: [keep: [true]], effect: restart, print: true}
      - {path: spec.defaultPodSecurityAdmissionConfigurationTemplateName, effect: restart, certainty: likely, print: true}
      - {path: 'metadata.annotations["provisioning.cattle.io/rke2-prime-enabled"]', effect: restart, certainty: may}
      - path: [spec.rkeConfig.rotateEncryptionKeys.generation, spec.rkeConfig.rotateCertificates.generation]
        effect: restart
        retired: true
      - {path: spec.rkeConfig.rotateEncryptionKeys, since: 3, form: [generation], weigh: newly-set, effect: restart, print: true}
      - {path: spec.rkeConfig.rotateCertificates, since: 3, form: [generation], weigh: other-generation, effect: restart, print: true}
