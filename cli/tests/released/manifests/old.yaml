apiVersion: core.gardener.cloud/v1beta1
kind: Shoot
metadata: {name: live, namespace: docs}
spec:
  kubernetes: {version: 1.32.4}
  maintenance: {confineSpecUpdateRollout: true}
  provider:
    type: aws
    workers:
      - name: web
        maximum: 12
        machine: {type: large, image: {name: gardenlinux, version: 1877.4.0}}
