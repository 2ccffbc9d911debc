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
  # Up to 0.14 the controller hashes the spec. From 0.15 it compares what it builds with what is
  # there. It deletes a set of another minor version, so the label tells which one runs.
  from015:
    all:
      - {path: 'metadata.labels["app.kubernetes.io/version"]', set: true}
      - not: {path: 'metadata.labels["app.kubernetes.io/version"]', versionBelow: "0.15"}
  before015: {not: from015}
  # No release of ARC writes this annotation, but it decides which rows a stored token holds.
  marked: {of: old, path: 'metadata.annotations["actions.github.com/integrity-hash"]', set: true}
  hasWarmRunners: {path: spec.minRunners, above: 0}
  # 0.15 stops the listener of an outdated set, and starts it again only for another runner spec.
  listenerRuns: {any: [before015, {not: {of: old, path: status.phase, is: [Outdated]}}]}
  # The controller writes the first id itself, and looks a dropped one up again.
  keepsAnId:
    all:
      - from015
      - {of: old, path: 'metadata.annotations["runner-scale-set-id"]', set: true}
      - {of: new, path: 'metadata.annotations["runner-scale-set-id"]', set: true}

effects:
  restart-before-015:
    - {when: before015, effect: restart}
  replace-unless-marked:
    - {when: {not: marked}, effect: replace}
  new-only-unless-marked:
    - {when: {all: [marked, from015]}, effect: replace}
    - {when: marked, effect: replace, certainty: may}
    - {when: before015, effect: new-only}

pools:
  - name: listener
    unit: listeners
    count: [1]
    notes:
      - effect: restart
        when: {all: [hasWarmRunners, before015]}
        text: "with the controller flag --update-strategy=eventual, no new listener starts while runners are up: warm runners (minRunners) can stall the set until you delete them"
    inputs:
      - path:
          - spec.template
          - spec.runnerScaleSetName
          - spec.ephemeralRunnerConfigSecretMetadata
          - spec.ephemeralRunnerMetadata
          - spec.ephemeralRunnerSetMetadata
          - spec.runnerScaleSetLabels
        form: [arc-decoded]
        effect: restart-before-015
        hashed: true
        print: ["].image", spec.template.spec.image]
      - path:
          - spec.githubConfigSecret
          - spec.githubConfigUrl
          - spec.githubServerTLS
          - spec.proxy
          - spec.vaultConfig
        form: [arc-decoded]
        effect: restart
        hashed: true
      - {path: spec.runnerGroup, forecastIf: listenerRuns, form: [arc-decoded], effect: restart, hashed: true}
      - {path: spec.minRunners, effect: restart-before-015, hashed: true, form: [arc-decoded], print: true}
      # This listener cannot tell 0 from absent.
      - {path: spec.minRunners, when: from015, forecastIf: listenerRuns, form: [drop: [0]], effect: restart, print: true}
      - {path: spec.maxRunners, forecastIf: listenerRuns, effect: restart, hashed: true, form: [arc-decoded], print: true}
      - path: spec.autoscalingListener
        forecastIf: {any: [before015, all: [listenerRuns, {code: changes-listener-metadata, of: new}]]}
        form: [arc-decoded]
        effect: restart
        hashed: true
      - path:
          - spec.listenerConfigSecretMetadata
          - spec.listenerMetrics
          - spec.listenerRoleBindingMetadata
          - spec.listenerRoleMetadata
          - spec.listenerServiceAccountMetadata
          - spec.listenerTemplate
        forecastIf: listenerRuns
        form: [arc-decoded]
        effect: restart
        hashed: true
        print: ["].image"]
      # Putting a token into the values changes this, so no token could cover it.
      - path: metadata.annotations["actions.github.com/values-hash"]
        gated: false
        effect: restart-before-015
        hashed: true
      - path: metadata.labels
        when: from015
        form:
          # The controller writes these itself.
          - without:
              - actions.github.com/enterprise
              - actions.github.com/organization
              - actions.github.com/repository
          - labels
        forecastIf: listenerRuns
        forecastForm: [without-controllers-labels]
        effect: restart
        # A flag of the controller can keep a label from the listener.
        certainty: likely
      - {path: spec.listenerConfig, since: 2, when: from015, forecastIf: listenerRuns, form: [arc-decoded], effect: restart, print: true}
      - {path: spec.template, since: 2, form: [arc-empty-pointers], effect: restart-before-015}
      - {path: spec.template.spec.resources, since: 2, form: [arc-empty-resources], effect: restart-before-015}
      - {path: spec.listenerTemplate, since: 2, forecastIf: listenerRuns, form: [arc-empty-pointers], effect: restart}
      - {path: spec.listenerTemplate.spec.resources, since: 2, forecastIf: listenerRuns, form: [arc-empty-resources], effect: restart}
      - {path: &id 'metadata.annotations["runner-scale-set-id"]', since: 3, when: keepsAnId, effect: restart, print: true}
      # Only a hash tells spellings apart.
      - path:
          - spec.template
          - spec.proxy
          - spec.vaultConfig
          - spec.ephemeralRunnerConfigSecretMetadata
          - spec.ephemeralRunnerMetadata
          - spec.ephemeralRunnerSetMetadata
          - spec.runnerScaleSetLabels
          - spec.autoscalingListener
          - spec.listenerConfigSecretMetadata
          - spec.listenerMetrics
          - spec.listenerRoleBindingMetadata
          - spec.listenerRoleMetadata
          - spec.listenerServiceAccountMetadata
          - spec.listenerTemplate
        when: before015
        form: [arc-spelled]
        advise: only-respelled
        effect: restart
        certainty: may

  - name: runners
    unit: runners
    count: [spec.maxRunners, status.currentRunners]
    size: {max: [spec.maxRunners], min: [spec.minRunners], current: [status.currentRunners]}
    notes:
      - effect: replace
        when: before015
        text: idle and pending runners are replaced at once, and busy ones finish their job; no new job is taken while the listener restarts
      - effect: replace
        when: from015
        text: idle and pending runners are replaced at once, and busy ones finish their job
      - effect: new-only
        when: before015
        text: even new runners keep the old value, until a change such as one of spec.template replaces them all
      - effect: new-only
        when: from015
        text: only runners that are created later get the new value
    inputs:
      - path: &runner-spec
          - spec.template
          - spec.githubConfigSecret
          - spec.githubConfigUrl
          - spec.githubServerTLS
          - spec.proxy
        form: [arc-decoded]
        effect: replace
        print: ["].image", spec.template.spec.image]
      - {path: spec.template, since: 2, form: [arc-empty-pointers], effect: replace}
      - {path: spec.template.spec.resources, since: 2, form: [arc-empty-resources], effect: replace}
      - {path: *runner-spec, forecastIf: before015, form: [arc-spelled], advise: only-respelled, effect: replace, certainty: may}
      - path: &registration [spec.runnerGroup, spec.runnerScaleSetName]
        forecastIf: before015
        form: [arc-decoded]
        twin: [arc-spelled]
        effect: replace-unless-marked
        hashed: true
      - {path: *registration, since: 2, when: {all: [before015, marked]}, form: [arc-decoded], effect: replace, gated: false}
      - path: &secret-sources [spec.vaultConfig, spec.ephemeralRunnerConfigSecretMetadata]
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: new-only-unless-marked
        hashed: false
      - {path: *secret-sources, since: 2, when: {all: [from015, not: marked]}, form: [arc-decoded], effect: replace}
      - {path: *id, since: 3, when: keepsAnId, effect: replace, print: true}
      - {path: spec.ephemeralRunnerMetadata, form: [arc-decoded], effect: new-only}
      - path: spec.ephemeralRunnerSetMetadata
        forecastIf: {any: [before015, {code: adds-runner-set-metadata, of: new}]}
        form: [arc-decoded]
        effect: new-only
      - {path: [spec.ephemeralRunnerMetadata, spec.ephemeralRunnerSetMetadata], when: before015, form: [arc-spelled], advise: only-respelled, effect: new-only, certainty: may}
