# A dump of a workload cluster, cut down to the fields that `poolwarden plan` reads.
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
spec: {providerID: "aws:///us-east-1a/i-1"}
---
apiVersion: v1
kind: Node
metadata: {name: node-2}
spec: {providerID: "aws:///us-east-1a/i-2"}
---
apiVersion: v1
kind: Node
metadata: {name: node-3}
spec: {providerID: "aws:///us-east-1a/i-3"}
---
apiVersion: v1
kind: Node
metadata: {name: node-4}
spec: {providerID: "aws:///us-east-1a/i-4"}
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
