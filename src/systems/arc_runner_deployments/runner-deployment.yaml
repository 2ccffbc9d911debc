group: actions.summerwind.dev
kind: RunnerDeployment
plural: runnerdeployments
versions: [v1alpha1]
anyVersion: true
podSpec: spec.template.spec

shape:
  spec.selector.matchExpressions[].key: string
  spec.selector.matchExpressions[].operator: string
  spec.selector.matchExpressions[].values: string-list
  spec.selector.matchLabels: string-map
  spec.template.metadata.annotations: string-map
  spec.template.metadata.finalizers: string-list
  spec.template.metadata.labels: string-map
  spec.template.spec: map

pools:
  - name: runners
    unit: runners
    count: [{path: spec.replicas, default: 1}, status.replicas]
    notes:
      - effect: replace
        text: a full new set of runners starts first, which needs twice the capacity; the old ones then drain and finish their jobs
    inputs:
      - path: spec.template
        form: [arc-decoded]
        twin: [arc-spelled]
        advise: only-respelled
        effect: replace
        print: ["].image", spec.template.spec.image]
      - {path: spec.template, since: 2, form: [arc-empty-pointers], effect: replace}
