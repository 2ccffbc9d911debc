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
