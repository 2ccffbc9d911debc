# What Gardener's extension shows of its work. tasks/status/signs.yaml explains the keys.

finalizers:
  - names: [extensions.gardener.cloud/worker]
    waitsFor: the provider's extension to drain and delete its machines
    next: kubectl get machines.machine.sapcloud.io -n {namespace}
