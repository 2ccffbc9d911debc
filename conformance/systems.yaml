# For each system, the record that tests it, and what its rules take from reading upstream's source
# alone. The table in docs/develop/verification.md is made from this.
arc-runner-deployments:
  record: arc-runner-deployments
  onlyRead: HorizontalRunnerAutoscaler
arc-scale-sets:
  record: arc-scale-sets
  onlyRead: Every other version, 0.15 included; the listener program; Secrets and ConfigMaps
cluster-api:
  record: cluster-api
  onlyRead: MachinePool, MachineSet, edits of a class or a template, v1beta1, in-place updates
gardener-shoots:
  record: gardener
  onlyRead: Operations, timing, provider extensions, restarts, older versions
gardener-workers:
  onlyRead: Everything
hypershift:
  record: hypershift
  onlyRead: >-
    What came after that version: GCP, spot instances, `osImageStream`, the HAProxy image's annotation
    and the TLS profile. Also `tuningConfig`, Karpenter's nodes, and edits of Secrets and ConfigMaps
karpenter:
  record: karpenter
  onlyRead: Selector terms, budgets, AKSNodeClass
rancher:
  onlyRead: Everything. No published Go module of its controllers could be had
