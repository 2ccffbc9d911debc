# ARC's own webhook respells values, but not in every version.
kinds:
  - group: actions.summerwind.dev
    kind: RunnerDeployment
    respelled: if-live
    kept: &autoscaled
      - paths: [spec.replicas, spec.effectiveTime]
  - group: actions.summerwind.dev
    kind: RunnerReplicaSet
    respelled: if-live
  - group: actions.summerwind.dev
    kind: RunnerSet
    kept: *autoscaled
