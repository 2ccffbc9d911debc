# A dump of a management cluster, cut down to the fields that `poolwarden plan` reads.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: workers
  namespace: fleet
spec:
  clusterName: shop
  replicas: 4
  rollout:
    strategy:
      type: RollingUpdate
      rollingUpdate: {maxSurge: 1, maxUnavailable: 1}
  selector:
    matchLabels: {pool: workers}
  template:
    metadata:
      labels: {pool: workers}
    spec:
      clusterName: shop
      version: v1.33.4
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: workers}
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: workers-v1
status: {replicas: 4, upToDateReplicas: 4, availableReplicas: 4}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata: {name: workers-5f6c7, namespace: fleet}
spec:
  clusterName: shop
  template:
    metadata:
      labels: {pool: workers}
    spec:
      clusterName: shop
      version: v1.33.4
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: workers}
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: workers-v1
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: workers-1
  namespace: fleet
  labels: {cluster.x-k8s.io/deployment-name: workers}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: workers-5f6c7, controller: true}]
spec: {clusterName: shop, providerID: "aws:///us-east-1a/i-1"}
status: {nodeRef: {name: node-1}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: workers-2
  namespace: fleet
  labels: {cluster.x-k8s.io/deployment-name: workers}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: workers-5f6c7, controller: true}]
spec: {clusterName: shop, providerID: "aws:///us-east-1a/i-2"}
status: {nodeRef: {name: node-2}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: workers-3
  namespace: fleet
  labels: {cluster.x-k8s.io/deployment-name: workers}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: workers-5f6c7, controller: true}]
spec: {clusterName: shop, providerID: "aws:///us-east-1a/i-3"}
status: {nodeRef: {name: node-3}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: workers-4
  namespace: fleet
  labels: {cluster.x-k8s.io/deployment-name: workers}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: workers-5f6c7, controller: true}]
spec: {clusterName: shop, providerID: "aws:///us-east-1a/i-4"}
status: {nodeRef: {name: node-4}}
