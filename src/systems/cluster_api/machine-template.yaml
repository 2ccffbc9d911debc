# Every provider has a kind of its own for this, in versions of its own.
group: infrastructure.cluster.x-k8s.io
kind: "*MachineTemplate"
plural: "*"
versions: [v1beta2, v1beta1, v1alpha1]
anyVersion: true

shape:
  spec.template.spec: map
