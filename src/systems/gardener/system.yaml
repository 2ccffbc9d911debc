- id: gardener-shoots
  title: Gardener Shoots (garden cluster)
  controllers: &controllers
    - gardener.cloud:system:seed:*
    - gardener.cloud:system:shoot:*
    - system:serviceaccount:garden:gardenlet
    - system:serviceaccount:garden:gardener-controller-manager
    - system:serviceaccount:kube-system:gardener-controller-manager
  lookups: [shoots.core.gardener.cloud]
  listedFields:
    shoots.core.gardener.cloud:
      - spec.provider.workers.maximum
      - spec.provider.workers.name
  kinds:
    - {file: shoot, checks: SHOOT}

- id: gardener-workers
  title: Gardener Workers (seed cluster)
  controllers: *controllers
  kinds:
    - {file: worker, checks: WORKER}
