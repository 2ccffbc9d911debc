- id: arc-runner-deployments
  title: ARC runner deployments
  # No controllers: the ServiceAccount has no usual name. Its writes are known by their owner.
  lookups: [secrets]
  kinds:
    - {file: runner-deployment, checks: DEPLOYMENT}
    - {file: runner-replica-set, checks: REPLICA_SET}
    - {file: runner-set, checks: RUNNER_SET}
    - {file: runner, checks: RUNNER}
    - {file: horizontal-runner-autoscaler, checks: AUTOSCALER}
