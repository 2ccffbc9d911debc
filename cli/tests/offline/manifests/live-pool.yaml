apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: vms
  namespace: clusters
  uid: u
  finalizers: [hypershift.openshift.io/finalizer]
  annotations:
    hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints: 'true'
spec:
  arch: amd64
  clusterName: dev
  replicas: 3
  management:
    upgradeType: Replace
    autoRepair: false
    replace: {strategy: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  release: {image: example.com/release:4.20.1}
  platform:
    type: KubeVirt
    kubevirt:
      attachDefaultNetwork: true
      networkInterfaceMultiqueue: Enable
      compute: {cores: 2, memory: 8Gi, qosClass: Burstable}
      rootVolume: {type: Persistent, persistent: {size: 32Gi}}
