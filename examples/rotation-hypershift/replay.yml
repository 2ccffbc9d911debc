# Written by `make replays`. Do not edit.
- request: |
    !KubernetesListResourceAll
    api_version: hypershift.openshift.io/v1beta1
    kind: HostedCluster
    field_masks:
    - spec.additionalTrustBundle
    - spec.autoNode
    - spec.pausedUntil
    - spec.pullSecret
    - spec.sshKey
    - status.autoNode
  response:
    payload: '{"apiVersion":"hypershift.openshift.io/v1beta1","items":[{"apiVersion":"hypershift.openshift.io/v1beta1","kind":"HostedCluster","metadata":{"annotations":{"poolwarden.io/credentials-hash":"v1:shop-pull=05d17100.1e37e961b6449238","poolwarden.io/track-credentials":"enforce"},"managedFields":[],"name":"shop","namespace":"clusters"},"spec":{"pullSecret":{"name":"shop-pull"}}}],"kind":"HostedClusterList","metadata":{}}'
    type: Success
  type: Exchange
- request: |
    !KubernetesListResourceAll
    api_version: hypershift.openshift.io/v1beta1
    kind: NodePool
    field_masks:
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
  response:
    payload: '{"apiVersion":"hypershift.openshift.io/v1beta1","items":[{"apiVersion":"hypershift.openshift.io/v1beta1","kind":"NodePool","metadata":{"annotations":{},"managedFields":[],"name":"shop-a","namespace":"clusters"},"spec":{"clusterName":"shop","management":{"upgradeType":"Replace"},"platform":{"aws":{"instanceType":"m5.large","subnet":{"id":"subnet-1"}},"type":"AWS"},"release":{"image":"example.com/ocp-release:4.20.1-multi"},"replicas":12}},{"apiVersion":"hypershift.openshift.io/v1beta1","kind":"NodePool","metadata":{"annotations":{},"managedFields":[],"name":"shop-b","namespace":"clusters"},"spec":{"clusterName":"shop","management":{"upgradeType":"InPlace"},"platform":{"aws":{"instanceType":"m5.large","subnet":{"id":"subnet-1"}},"type":"AWS"},"release":{"image":"example.com/ocp-release:4.20.1-multi"},"replicas":4}}],"kind":"NodePoolList","metadata":{}}'
    type: Success
  type: Exchange
