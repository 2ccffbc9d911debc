apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: shop
  namespace: clusters
  annotations:
    poolwarden.io/track-credentials: enforce
    poolwarden.io/credentials-hash: v1:shop-pull=05d17100.1e37e961b6449238
spec:
  release:
    image: example.com/ocp-release:4.20.1-multi
  pullSecret:
    name: shop-pull
  platform:
    type: AWS
    aws:
      region: us-east-2
      endpointAccess: Public
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: shop-a
  namespace: clusters
spec:
  clusterName: shop
  replicas: 12
  release:
    image: example.com/ocp-release:4.20.1-multi
  management:
    upgradeType: Replace
  platform:
    type: AWS
    aws:
      instanceType: m5.large
      subnet:
        id: subnet-1
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: shop-b
  namespace: clusters
spec:
  clusterName: shop
  replicas: 4
  release:
    image: example.com/ocp-release:4.20.1-multi
  management:
    upgradeType: InPlace
  platform:
    type: AWS
    aws:
      instanceType: m5.large
      subnet:
        id: subnet-1
