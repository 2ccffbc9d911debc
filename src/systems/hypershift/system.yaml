- id: hypershift
  title: HyperShift
  controllers: ["system:serviceaccount:hypershift:operator"]
  lookups: [secrets, nodepools, hostedclusters]
  listedFields:
    nodepools:
      - spec.autoScaling
      - spec.clusterName
      - spec.config
      - spec.management
      - spec.pausedUntil
      - spec.platform
      - spec.release
      - spec.replicas
      - spec.tuningConfig
      - status.conditions.status
      - status.conditions.type
      - status.nodesInfo
      - status.replicas
      - status.version
    hostedclusters:
      - spec.additionalTrustBundle
      - spec.autoNode
      - spec.pausedUntil
      - spec.pullSecret
      - spec.sshKey
      - status.autoNode
  kinds:
    - {file: node-pool, checks: NODE_POOL}
    - {file: hosted-cluster, checks: HOSTED_CLUSTER}
    - file: secret
      checks: SECRET
      labels: &referenced {poolwarden.io/track-credentials: "true", poolwarden.io/watch: null}
      needsLookups: true
    - {file: config-map, checks: CONFIG_MAP, labels: *referenced, needsLookups: true}
