writtenByOthers:
  - actions.github.com/change-hash
  - actions.github.com/enterprise
  - actions.github.com/integrity-hash
  - actions.github.com/organization
  - actions.github.com/repository
  - actions.github.com/runner-group-name
  - actions.github.com/runner-scale-set-name
  - runner-scale-set-id
kinds:
  - group: actions.github.com
    kind: AutoscalingRunnerSet
    kept:
      - {paths: [spec.runnerScaleSetName], ifEquals: metadata.name}
