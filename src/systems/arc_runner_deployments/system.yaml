- id: arc-runner-deployments
  title: ARC runner deployments
  # Under the chart's documented release name. Other installations add theirs to exemptUsers.
  controllers: ["system:serviceaccount:actions-runner-system:actions-runner-controller"]
  controllerAccounts: [actions-runner-controller]
  lookups:
    - secrets
    - runnerdeployments.actions.summerwind.dev
    - runnerreplicasets.actions.summerwind.dev
    - runnersets.actions.summerwind.dev
  listedFields:
    runnerdeployments.actions.summerwind.dev: &size [spec.replicas, status.replicas]
    runnerreplicasets.actions.summerwind.dev: *size
    runnersets.actions.summerwind.dev: *size
  kinds:
    - {file: runner-deployment, checks: DEPLOYMENT}
    - {file: runner-replica-set, checks: REPLICA_SET}
    - {file: runner-set, checks: RUNNER_SET}
    - {file: runner, checks: RUNNER}
    - {file: horizontal-runner-autoscaler, checks: AUTOSCALER}
