# What Karpenter shows of its work. tasks/status/signs.yaml explains the keys.

finalizers:
  - names: [karpenter.k8s.aws/termination, karpenter.azure.com/termination]
    waitsFor: the last node of this class to go
    next: kubectl get nodeclaims.karpenter.sh
