# Setting maxPods on one pool hides the Shoot's kubelet block, and replaces the pool
apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata:
  name: prod
  namespace: garden-shop
spec:
  kubernetes:
    version: 1.32.4
    kubeProxy:
      enabled: true
      mode: IPTables
    kubelet:
      kubeReserved:
        cpu: 80m
        memory: 1Gi
        pid: 20k
  provider:
    type: aws
    workers:
      - name: cpu
        minimum: 3
        maximum: 40
        updateStrategy: AutoRollingUpdate
        machine:
          type: m5.large
          image:
            name: gardenlinux
            version: 1877.3.0
        cri:
          name: containerd
        volume:
          size: 50Gi
          type: gp3
        zones:
          - eu-west-1a
        maxSurge: 1
        maxUnavailable: 0
        kubernetes:
          kubelet:
            maxPods: 200
      - name: db
        minimum: 3
        maximum: 6
        updateStrategy: AutoInPlaceUpdate
        machine:
          type: m5.large
          image:
            name: gardenlinux
            version: 1877.3.0
        cri:
          name: containerd
        volume:
          size: 50Gi
          type: gp3
        zones:
          - eu-west-1a
        maxSurge: 0
        maxUnavailable: 1
