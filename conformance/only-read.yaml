# For each system, what its rules take from reading upstream's source, and no record confirms.
# The table in docs/develop/verification.md is made from this.
arc-runner-deployments: HorizontalRunnerAutoscaler
arc-scale-sets: Every other version, 0.15 included; the listener program; Secrets and ConfigMaps
cluster-api: MachinePool, MachineSet, edits of a class or a template, v1beta1, in-place updates
gardener: Operations, timing, Workers, provider extensions, restarts, older versions
hypershift: >-
  What came after that version: GCP, spot instances, `osImageStream`, the HAProxy image's annotation
  and the TLS profile. Also `tuningConfig`, Karpenter's nodes, and edits of Secrets and ConfigMaps
karpenter: Selector terms, budgets, AKSNodeClass
rancher: Everything. No published Go module of its controllers could be had
