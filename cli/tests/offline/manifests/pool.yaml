apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: vms, namespace: clusters}
spec:
  clusterName: dev
  replicas: 3
  management: {upgradeType: Replace}
  release: {image: example.com/release:4.20.1}
  platform: {type: KubeVirt, kubevirt: {}}
