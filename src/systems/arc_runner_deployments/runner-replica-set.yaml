group: actions.summerwind.dev
kind: RunnerReplicaSet
plural: runnerreplicasets
versions: [v1alpha1]
anyVersion: true
podSpec: spec.template.spec
managed: {ownedBy: actions.summerwind.dev}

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
  # With this label the controller takes its value for the hash, and computes none.
  pinned: {of: new, path: metadata.labels.runner-template-hash, set: true}

effects:
  unless-pinned:
    - {when: pinned, effect: new-only}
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
      - path: [spec.template, spec.selector]
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: unless-pinned
        hashed: true
        print: ["].image", spec.template.spec.image]
      - {path: spec.template, since: 2, form: [arc-empty-pointers], effect: unless-pinned}
      - path: metadata.labels.runner-template-hash
        effect: replace
        certainty: likely
        hashed: false
