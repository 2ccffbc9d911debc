- id: karpenter
  title: Karpenter
  # They never write a spec. They are named so that a gate that is down cannot hold up their
  # hash annotations, without which every new node would count as drifted.
  controllers:
    - system:serviceaccount:karpenter:karpenter
    - system:serviceaccount:kube-system:karpenter
  lookups: [nodepools.karpenter.sh, ec2nodeclasses.karpenter.k8s.aws, aksnodeclasses.karpenter.azure.com]
  listedFields:
    nodepools.karpenter.sh:
      - spec.disruption.budgets
      - spec.limits
      - spec.replicas
      - spec.template.metadata
      - spec.template.spec.nodeClassRef
      - spec.template.spec.requirements
      - spec.template.spec.terminationGracePeriod
      - status.nodes
      - status.resources
  kinds:
    - {file: node-pool, checks: NODE_POOL}
    - {file: ec2-node-class, checks: EC2_NODE_CLASS, optional: true}
    - {file: aks-node-class, checks: AKS_NODE_CLASS, optional: true}
