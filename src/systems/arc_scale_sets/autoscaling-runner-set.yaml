group: actions.github.com
kind: AutoscalingRunnerSet
plural: autoscalingrunnersets
versions: [v1alpha1]
anyVersion: true
podSpec: spec.template.spec

finalizers:
  - name: autoscalingrunnerset.actions.github.com/finalizer
    leak: a deletion leaves the listener and the GitHub registration behind, and the chart's objects stay Terminating

shape:
  spec.githubConfigSecret: string
  spec.githubConfigUrl: string
  spec.listenerTemplate.metadata.annotations: string-map
  spec.listenerTemplate.spec.containers[].image: string
  spec.listenerTemplate.spec.containers[].name: string
  spec.minRunners: integer
  spec.template.metadata.annotations: string-map
  spec.template.spec.containers[].image: string
  spec.template.spec.containers[].name: string

facts:
  # The unreleased controller's chart calls itself 0.14.2, but it leaves this annotation.
  unreleased: {of: old, path: 'metadata.annotations["actions.github.com/integrity-hash"]', set: true}
  released: {not: unreleased}
  hasRunners: {path: status.currentRunners, above: 0}
  hasWarmRunners: {path: spec.minRunners, above: 0}

effects:
  restart-if-released:
    - {when: released, effect: restart}
  restart-if-released-or-busy:
    - {when: released, effect: restart}
    - {when: hasRunners, effect: restart, certainty: likely}
    - {effect: restart, certainty: may}
  replace-if-released:
    - {when: released, effect: replace}
  replace-if-unreleased:
    - {when: unreleased, effect: replace}
    - {effect: new-only}
  new-only-if-released:
    - {when: released, effect: new-only}

pools:
  - name: listener
    unit: listeners
    count: [1]
    notes:
      - effect: restart
        when: {all: [hasWarmRunners, unreleased]}
        text: "no new job is taken while the listener is down, and a change of the runners waits until none is left: warm runners (minRunners) can stall it"
      - effect: restart
        when: {all: [hasWarmRunners, released]}
        text: "with the controller flag --update-strategy=eventual, no new listener starts while runners are up: warm runners (minRunners) can stall the set until you delete them"
    inputs:
      - path: spec.template
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart-if-released-or-busy
        hashed: true
        print: ["].image", spec.template.spec.image]
      - path:
          - spec.githubConfigSecret
          - spec.githubConfigUrl
          - spec.githubServerTLS
          - spec.proxy
          - spec.runnerGroup
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart
        hashed: true
      - path: spec.runnerScaleSetName
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart-if-released
        hashed: true
      - path: spec.vaultConfig
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart
        hashed: true
      - path: spec.ephemeralRunnerConfigSecretMetadata
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart-if-released-or-busy
        hashed: true
      - path:
          - spec.ephemeralRunnerMetadata
          - spec.ephemeralRunnerSetMetadata
          - spec.runnerScaleSetLabels
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart-if-released
        hashed: true
      - {path: spec.minRunners, effect: restart-if-released, hashed: true, form: [arc-decoded], print: true}
      # This listener cannot tell 0 from absent.
      - {path: spec.minRunners, when: unreleased, form: [drop: [0]], effect: restart, print: true}
      - {path: spec.maxRunners, effect: restart, hashed: true, form: [arc-decoded], print: true}
      - path:
          - spec.autoscalingListener
          - spec.listenerConfigSecretMetadata
          - spec.listenerMetrics
          - spec.listenerRoleBindingMetadata
          - spec.listenerRoleMetadata
          - spec.listenerServiceAccountMetadata
          - spec.listenerTemplate
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: restart
        hashed: true
        print: ["].image"]
      # Putting a token into the values changes this, so no token could cover it.
      - path: metadata.annotations["actions.github.com/values-hash"]
        gated: false
        effect: restart-if-released
        hashed: true
      - path: metadata.labels
        when: unreleased
        form:
          # The controller writes these itself, and does not compare the version's.
          - without:
              - app.kubernetes.io/version
              - actions.github.com/enterprise
              - actions.github.com/organization
              - actions.github.com/repository
          - labels
        effect: restart
        certainty: likely

  - name: runners
    unit: runners
    count: [spec.maxRunners, status.currentRunners]
    size: {max: [spec.maxRunners], min: [spec.minRunners], current: [status.currentRunners]}
    notes:
      - effect: replace
        text: idle and pending runners are replaced at once, and busy ones finish their job; no new job is taken while the listener restarts
      - effect: new-only
        text: even new runners keep the old value, until a change such as one of spec.template replaces them all
    inputs:
      - path:
          - spec.template
          - spec.githubConfigSecret
          - spec.githubConfigUrl
          - spec.githubServerTLS
          - spec.proxy
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace
        print: ["].image", spec.template.spec.image]
      - path:
          - spec.runnerGroup
          - spec.runnerScaleSetName
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace-if-released
        hashed: true
      - path:
          - spec.vaultConfig
          - spec.ephemeralRunnerConfigSecretMetadata
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace-if-unreleased
        hashed: false
      - path:
          - spec.ephemeralRunnerMetadata
          - spec.ephemeralRunnerSetMetadata
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: new-only-if-released
