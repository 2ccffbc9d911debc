# Written by `make crd-defaults`. Do not edit.
kinds:
  - group: provisioning.cattle.io
    kind: Cluster
    versions: [v1]
