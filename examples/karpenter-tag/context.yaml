apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: general
spec:
  disruption:
    consolidateAfter: 1m
    budgets:
      - nodes: 10%
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
status:
  nodes: 48
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: database
spec:
  disruption:
    consolidateAfter: 1m
    budgets:
      - nodes: "0"
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [amd64]}
status:
  nodes: 6
