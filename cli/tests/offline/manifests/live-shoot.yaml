apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: dev, namespace: garden-dev, uid: u, resourceVersion: '7', finalizers: [gardener]}
spec:
  seedName: aws-1
  kubernetes:
    version: 1.32.4
    kubeProxy: {enabled: true, mode: IPTables}
    kubelet:
      failSwapOn: true
      imageGCHighThresholdPercent: 50
      imageGCLowThresholdPercent: 40
      imageMaximumGCAge: 0s
      imageMinimumGCAge: 2m0s
      serializeImagePulls: true
      kubeReserved: {cpu: 80m, memory: 2Gi, pid: 20k}
  provider:
    type: aws
    workers:
    - name: cpu
      minimum: 1
      maximum: 40
      maxSurge: 1
      maxUnavailable: 0
      cri: {name: containerd}
      updateStrategy: AutoRollingUpdate
      machine: {type: m5.large, architecture: amd64, image: {name: gardenlinux, version: 1592.9.0}}
      volume: {size: 50Gi}
status: {technicalID: shoot--dev--dev}
