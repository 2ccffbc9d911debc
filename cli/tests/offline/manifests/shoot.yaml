apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: dev, namespace: garden-dev}
spec:
  kubernetes:
    version: '1.32'
    kubelet: {imageMinimumGCAge: 120s, kubeReserved: {memory: 2048Mi}}
  provider:
    type: aws
    workers:
    - {name: cpu, minimum: 1, maximum: 40, machine: {type: m5.large}, volume: {size: 50Gi}}
