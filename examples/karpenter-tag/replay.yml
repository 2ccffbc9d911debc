# Written by `make replays`. Do not edit.
- request: |
    !KubernetesListResourceAll
    api_version: karpenter.sh/v1
    kind: NodePool
    field_masks:
    - spec.disruption.budgets
    - spec.limits
    - spec.replicas
    - spec.template.metadata
    - spec.template.spec.nodeClassRef
    - spec.template.spec.requirements
    - spec.template.spec.terminationGracePeriod
    - status.nodes
    - status.resources
  response:
    payload: '{"apiVersion":"karpenter.sh/v1","items":[{"apiVersion":"karpenter.sh/v1","kind":"NodePool","metadata":{"annotations":{},"managedFields":[],"name":"general"},"spec":{"disruption":{"budgets":[{"nodes":"10%"}]},"template":{"spec":{"nodeClassRef":{"group":"karpenter.k8s.aws","kind":"EC2NodeClass","name":"default"},"requirements":[{"key":"kubernetes.io/arch","operator":"In","values":["amd64"]}]}}},"status":{"nodes":48}},{"apiVersion":"karpenter.sh/v1","kind":"NodePool","metadata":{"annotations":{},"managedFields":[],"name":"database"},"spec":{"disruption":{"budgets":[{"nodes":"0"}]},"template":{"spec":{"nodeClassRef":{"group":"karpenter.k8s.aws","kind":"EC2NodeClass","name":"default"},"requirements":[{"key":"kubernetes.io/arch","operator":"In","values":["amd64"]}]}}},"status":{"nodes":6}}],"kind":"NodePoolList","metadata":{}}'
    type: Success
  type: Exchange
