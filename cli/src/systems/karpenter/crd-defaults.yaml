# Written by `make crd-defaults`. Do not edit.
kinds:
  - group: karpenter.sh
    kind: NodePool
    versions: [v1]
    defaults:
      spec.disruption: {"consolidateAfter":"0s"}
      spec.disruption.budgets: [{"nodes":"10%"}]
      spec.disruption.budgets.nodes: "10%"
      spec.disruption.consolidationPolicy: "WhenEmptyOrUnderutilized"
      spec.template.spec.expireAfter: "720h"
  - group: karpenter.k8s.aws
    kind: EC2NodeClass
    versions: [v1]
    defaults:
      spec.metadataOptions: {"httpEndpoint":"enabled","httpProtocolIPv6":"disabled","httpPutResponseHopLimit":1,"httpTokens":"required"}
      spec.metadataOptions.httpEndpoint: "enabled"
      spec.metadataOptions.httpProtocolIPv6: "disabled"
      spec.metadataOptions.httpPutResponseHopLimit: 1
      spec.metadataOptions.httpTokens: "required"
  - group: karpenter.azure.com
    kind: AKSNodeClass
    versions: [v1beta1]
    defaults:
      spec.gpu.mode: "Driver"
      spec.imageFamily: "Ubuntu"
      spec.kubelet.containerLogMaxFiles: 5
      spec.kubelet.containerLogMaxSize: "50Mi"
      spec.kubelet.cpuCFSQuota: true
      spec.kubelet.cpuCFSQuotaPeriod: "100ms"
      spec.kubelet.cpuManagerPolicy: "none"
      spec.kubelet.topologyManagerPolicy: "none"
      spec.osDiskSizeGB: 128
  - group: karpenter.azure.com
    kind: AKSNodeClass
    versions: [v1alpha2]
    defaults:
      spec.gpu.mode: "Driver"
      spec.imageFamily: "Ubuntu"
      spec.kubelet.containerLogMaxFiles: 5
      spec.kubelet.containerLogMaxSize: "50Mi"
      spec.kubelet.cpuCFSQuota: true
      spec.kubelet.cpuCFSQuotaPeriod: "100ms"
      spec.kubelet.cpuManagerPolicy: "none"
      spec.kubelet.topologyManagerPolicy: "none"
      spec.osDiskSizeGB: 128
