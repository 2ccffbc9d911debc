# A patch release replaces every machine of a Cluster API topology
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: fleet
spec:
  topology:
    classRef:
      name: standard
    version: v1.33.5
    controlPlane:
      replicas: 3
    workers:
      machineDeployments:
        - name: web
          class: general
          replicas: 20
        - name: db
          class: general
          replicas: 6
          metadata:
            annotations:
              topology.cluster.x-k8s.io/defer-upgrade: ""
