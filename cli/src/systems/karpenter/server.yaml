writtenByOthers:
  - karpenter.azure.com/aksnodeclass-hash*
  - karpenter.k8s.aws/ec2nodeclass-hash*
  - karpenter.sh/nodepool-hash*
