# Written by `make crd-defaults`. Do not edit.
kinds:
  - group: extensions.gardener.cloud
    kind: Worker
    versions: [v1alpha1]
    defaults:
      spec.pools.userDataSecretRef.name: ""
