# A dump of a small cluster, cut down to the fields that `poolwarden plan` reads.
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: default
spec:
  amiFamily: AL2023
  amiSelectorTerms:
    - id: ami-0aaaaaaaaaaaaaaaa
  role: node
  securityGroupSelectorTerms:
    - id: sg-0a1b2c3d
  subnetSelectorTerms:
    - id: subnet-0a1b2c3d
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: general}
spec:
  disruption:
    budgets: [{nodes: 25%}]
  template:
    spec:
      nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
      requirements: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
status: {nodes: 6, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: general-1, labels: {karpenter.sh/nodepool: general}}
status: {nodeName: node-1, providerID: "aws:///us-east-1a/i-1", imageID: ami-0aaaaaaaaaaaaaaaa}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {karpenter.sh/initialized: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: general-2, labels: {karpenter.sh/nodepool: general}}
status: {nodeName: node-2, providerID: "aws:///us-east-1a/i-2", imageID: ami-0aaaaaaaaaaaaaaaa}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {karpenter.sh/initialized: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: general-3, labels: {karpenter.sh/nodepool: general}}
status: {nodeName: node-3, providerID: "aws:///us-east-1a/i-3", imageID: ami-0aaaaaaaaaaaaaaaa}
---
apiVersion: v1
kind: Node
metadata: {name: node-3, labels: {karpenter.sh/initialized: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: general-4, labels: {karpenter.sh/nodepool: general}}
status: {nodeName: node-4, providerID: "aws:///us-east-1a/i-4", imageID: ami-0aaaaaaaaaaaaaaaa}
---
apiVersion: v1
kind: Node
metadata: {name: node-4, labels: {karpenter.sh/initialized: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: general-5, labels: {karpenter.sh/nodepool: general}}
status: {nodeName: node-5, providerID: "aws:///us-east-1a/i-5", imageID: ami-0aaaaaaaaaaaaaaaa}
---
apiVersion: v1
kind: Node
metadata: {name: node-5, labels: {karpenter.sh/initialized: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: karpenter.sh/v1
kind: NodeClaim
metadata: {name: general-6, labels: {karpenter.sh/nodepool: general}}
status: {nodeName: node-6, providerID: "aws:///us-east-1a/i-6", imageID: ami-0aaaaaaaaaaaaaaaa}
---
apiVersion: v1
kind: Node
metadata: {name: node-6, labels: {karpenter.sh/initialized: "true"}}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres-0
  namespace: db
  labels: {app: postgres}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: postgres, controller: true}]
spec: {nodeName: node-2}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: postgres, namespace: db}
spec: {minAvailable: 1, selector: {matchLabels: {app: postgres}}}
status: {disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout-7d9f8-x2k4p
  namespace: shop
  labels: {app: checkout, pod-template-hash: 7d9f8}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-7d9f8, controller: true}]
spec: {nodeName: node-5}
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
