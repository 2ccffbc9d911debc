- id: arc-scale-sets
  title: ARC runner scale sets
  # Under the chart's documented release name. Other installations add theirs to exemptUsers.
  controllers: ["system:serviceaccount:arc-systems:arc-gha-rs-controller"]
  controllerAccounts: [gha-rs-controller]
  lookups: [secrets, autoscalingrunnersets]
  listedFields:
    autoscalingrunnersets:
      - spec.githubConfigSecret
      - spec.githubConfigUrl
      - spec.githubServerTLS
      - spec.maxRunners
      - spec.minRunners
      - spec.proxy.http.credentialSecretRef
      - spec.proxy.https.credentialSecretRef
      - spec.runnerGroup
      - spec.runnerScaleSetName
      - spec.vaultConfig.type
      - status.currentRunners
  kinds:
    - {file: autoscaling-runner-set, checks: RUNNER_SET}
    - {file: chart-secret, checks: CHART_OBJECT, labels: &chart {app.kubernetes.io/part-of: gha-rs}}
    - {file: chart-service-account, checks: CHART_OBJECT, labels: *chart}
    - {file: chart-role, checks: CHART_OBJECT, labels: *chart}
    - {file: chart-role-binding, checks: CHART_OBJECT, labels: *chart}
    - file: secret
      checks: SECRET
      labels: &referenced {poolwarden.io/track-credentials: "true", poolwarden.io/watch: null}
      needsLookups: true
    - {file: config-map, checks: CONFIG_MAP, labels: *referenced, needsLookups: true}
