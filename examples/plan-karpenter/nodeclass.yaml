apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: default
spec:
  amiFamily: AL2023
  amiSelectorTerms:
    - id: ami-0bbbbbbbbbbbbbbbb
  role: node
  securityGroupSelectorTerms:
    - id: sg-0a1b2c3d
  subnetSelectorTerms:
    - id: subnet-0a1b2c3d
