apiVersion: rke-machine-config.cattle.io/v1
kind: Amazonec2Config
metadata:
  name: shop-workers
  namespace: fleet-default
instanceType: m6i.large
region: eu-west-1
rootSize: "40"
