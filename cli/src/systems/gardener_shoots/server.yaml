kinds:
  - group: core.gardener.cloud
    kind: Shoot
    respelled: always
    completion: shoot
    kept:
      - {paths: [spec.hibernation.enabled], ifSet: spec.hibernation.schedules}
    # A Shoot has no CRD. These are the defaults of Gardener's API server that reach the nodes.
    defaultsIfSet: spec.provider.workers
    defaults:
      spec.kubernetes.kubeProxy: {}
      spec.kubernetes.kubeProxy.enabled: true
      spec.kubernetes.kubeProxy.mode: IPTables
      spec.kubernetes.kubelet: {}
      spec.kubernetes.kubelet.failSwapOn: true
      spec.kubernetes.kubelet.imageGCHighThresholdPercent: 50
      spec.kubernetes.kubelet.imageGCLowThresholdPercent: 40
      spec.kubernetes.kubelet.imageMaximumGCAge: 0s
      spec.kubernetes.kubelet.imageMinimumGCAge: 2m0s
      spec.kubernetes.kubelet.serializeImagePulls: true
      spec.kubernetes.kubelet.kubeReserved: {}
      spec.kubernetes.kubelet.kubeReserved.cpu: 80m
      spec.kubernetes.kubelet.kubeReserved.memory: 1Gi
      spec.kubernetes.kubelet.kubeReserved.pid: 20k
      spec.provider.workers.cri: {name: containerd}
      spec.provider.workers.kubernetes.kubelet.failSwapOn: true
      spec.provider.workers.updateStrategy: AutoRollingUpdate
