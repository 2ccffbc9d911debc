group: cluster.x-k8s.io
kind: Machine
plural: machines
versions: [v1beta2, v1beta1]

finalizers:
  - name: machine.cluster.x-k8s.io
    leak: a deletion does not drain the node, and leaves the Node object behind
