# A RunnerSet hashes the pod that it renders, so a field counts only where it reaches the pod,
# and a spelled-out default does not count.
group: actions.summerwind.dev
kind: RunnerSet
plural: runnersets
versions: [v1alpha1]
anyVersion: true
podSpec: spec.template.spec

shape:
  spec.selector.matchExpressions[].key: string
  spec.selector.matchExpressions[].operator: string
  spec.selector.matchExpressions[].values: string-list
  spec.selector.matchLabels: string-map
  spec.template.metadata.annotations: string-map
  spec.template.metadata.finalizers: string-list
  spec.template.metadata.labels: string-map
  spec.template.spec: map

facts:
  kubernetesMode: {path: spec.containerMode, is: [kubernetes]}
  dockerInRunner: {code: docker-in-runner}
  dockerSidecar: {code: docker-sidecar}
  secondSidecar: {code: second-sidecar}
  sidecarLacksVolume: {code: sidecar-lacks-volume}

effects:
  unless-it-fails:
    # The controller then fails before it replaces anything.
    - {when: sidecarLacksVolume, effect: replace, certainty: may}
    - {effect: replace}

pools:
  - name: runners
    unit: runners
    count: [{path: spec.replicas, default: 1}, status.replicas]
    notes:
      - effect: replace
        text: old runners are deleted without draining, which may interrupt jobs; apply this when the pool is idle
      - effect: new-only
        text: only runners that are created later get the new value
    inputs:
      - path:
          - spec.enterprise
          - spec.organization
          - spec.repository
          - spec.labels
          - spec.group
          - spec.containerMode
          - spec.volumeStorageMedium
        form: [arc-decoded]
        effect: replace
      - path: spec.ephemeral
        form: [drop: [true]]
        effect: replace
      - path: spec.workDir
        form: [text, drop: [/runner/_work]]
        effect: replace
      - path: spec.serviceAccountName
        when: kubernetesMode
        form: [arc-decoded]
        effect: replace
      - path: spec.dockerdWithinRunnerContainer
        when: {not: kubernetesMode}
        form: [keep: [true]]
        effect: replace
      - path: spec.dockerEnabled
        when: {not: {any: [kubernetesMode, dockerInRunner]}}
        form: [drop: [true]]
        effect: replace
      - path: [spec.dockerMTU, spec.dockerRegistryMirror]
        when: {any: [dockerSidecar, dockerInRunner]}
        form: [arc-decoded]
        effect: replace
      - path: spec.volumeSizeLimit
        form: [amount]
        twin: [arc-spelled]
        advise: only-respelled
        effect: unless-it-fails
        hashed: true
      - path: spec.dockerVarRunVolumeSizeLimit
        when: dockerSidecar
        form: [amount]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace
      - path: spec.workVolumeClaimTemplate
        when: kubernetesMode
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace
      - path: spec.image
        else: spec.template.spec.containers[runner].image
        form: [arc-decoded]
        effect: replace
        print: true
      - name: spec.template.spec
        code: rendered-pod
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace
        print: ["].image", spec.template.spec.image]
      - {name: spec.template.spec, code: rendered-pod, since: 2, form: [arc-empty-pointers], effect: replace}
      - {path: spec.template.spec.resources, since: 2, form: [arc-empty-resources], effect: replace}
      - {name: "spec.template.spec.containers[docker]", fact: secondSidecar, since: 2, when: dockerSidecar, effect: replace}

      # These are copied to each new StatefulSet, and are not hashed.
      - name: spec.selector
        code: selector-or-assumed
        form: [arc-decoded]
        effect: new-only
      - path: spec.template
        form: [only: [metadata], arc-decoded]
        effect: new-only
      - path:
          - spec.githubAPICredentialsFrom
          - spec.minReadySeconds
          - spec.ordinals
          - spec.persistentVolumeClaimRetentionPolicy
          - spec.podManagementPolicy
          - spec.revisionHistoryLimit
          - spec.serviceName
          - spec.updateStrategy
          - spec.volumeClaimTemplates
        form: [arc-decoded]
        effect: new-only
