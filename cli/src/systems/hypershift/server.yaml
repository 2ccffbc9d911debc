writtenByOthers:
  - hypershift.openshift.io/canonical-data-plane-images
  - hypershift.openshift.io/nodePool*
  - hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints
  - referenced-resource.hypershift.openshift.io/*
kinds:
  - group: hypershift.openshift.io
    kind: HostedCluster
    kept:
      - paths: [spec.clusterID, spec.infraID, spec.platform.kubevirt.generateID]
    keptItems:
      - {list: spec.platform.aws.resourceTags, field: key, startsWith: kubernetes.io/cluster/}
  - group: hypershift.openshift.io
    kind: NodePool
    kept:
      # HyperShift's optional webhook puts in the cluster's release.
      - paths: [spec.release.image]
      # The operator fills in the release's marketplace image.
      - ifSet: spec.platform.azure
        unlessSet: spec.platform.azure.image.imageID
        paths:
          - spec.platform.azure.image.type
          - spec.platform.azure.image.azureMarketplace.publisher
          - spec.platform.azure.image.azureMarketplace.offer
          - spec.platform.azure.image.azureMarketplace.sku
          - spec.platform.azure.image.azureMarketplace.version
