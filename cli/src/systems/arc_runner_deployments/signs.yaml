# What ARC's older controller shows of its work. tasks/status/signs.yaml explains the keys.

# A RunnerReplicaSet replaces no runner.
calm:
  - kinds: [RunnerReplicaSet.actions.summerwind.dev]
    when: {has: /status/replicas}

finalizers:
  - names: [runner.actions.summerwind.dev]
    waitsFor: ARC's controller, which removes it at once if it is running
