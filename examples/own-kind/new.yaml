# A kind that only the settings describe is forecast, hashed and gated
apiVersion: cluster.k8s.io/v1alpha1
kind: MachineDeployment
metadata:
  name: workers
  namespace: kube-system
spec:
  replicas: 12
  selector:
    matchLabels:
      pool: workers
  template:
    metadata:
      labels:
        pool: workers
    spec:
      versions:
        kubelet: 1.33.4
      providerSpec:
        value:
          cloudProvider: aws
          cloudProviderSpec:
            instanceType: t3.xlarge
          operatingSystem: ubuntu
