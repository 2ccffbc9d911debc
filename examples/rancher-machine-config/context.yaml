apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: shop
  namespace: fleet-default
spec:
  kubernetesVersion: v1.33.5+rke2r1
  rkeConfig:
    machinePools:
      - name: servers
        etcdRole: true
        controlPlaneRole: true
        quantity: 3
        machineConfigRef: {kind: Amazonec2Config, name: shop-servers}
      - name: workers
        workerRole: true
        quantity: 20
        machineConfigRef: {kind: Amazonec2Config, name: shop-workers}
