group: actions.summerwind.dev
kind: Runner
plural: runners
versions: [v1alpha1]
anyVersion: true
managed: {ownedBy: actions.summerwind.dev}

finalizers:
  - name: runner.actions.summerwind.dev
    leak: the controller can keep this runner's GitHub client in memory until it restarts

shape:
  spec: map
