- id: cluster-api
  title: Cluster API
  controllers:
    - system:serviceaccount:capi-system:capi-manager
    - system:serviceaccount:capi-kubeadm-control-plane-system:capi-kubeadm-control-plane-manager
    - system:serviceaccount:capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager
    # These write MachineDeployments for pools of their own, where approval has been asked already.
    - system:serviceaccount:hypershift:operator
    - system:serviceaccount:cattle-system:rancher
  # Rancher and HyperShift run the same controller under the last two names.
  controllerAccounts: [capi-manager, capi-controller-manager, cluster-api]
  lookups:
    - clusters.cluster.x-k8s.io
    - clusterclasses.cluster.x-k8s.io
    - machinedeployments.cluster.x-k8s.io
    - machinesets.cluster.x-k8s.io
    - machinepools.cluster.x-k8s.io
    - kubeadmcontrolplanes.controlplane.cluster.x-k8s.io
  listedFields:
    machinedeployments.cluster.x-k8s.io:
      - spec.clusterName
      - spec.replicas
      - spec.template.spec.bootstrap.configRef
      - spec.template.spec.infrastructureRef
      - spec.template.spec.version
      - status.replicas
    machinesets.cluster.x-k8s.io: &pool [spec.clusterName, spec.replicas, status.replicas]
    machinepools.cluster.x-k8s.io: *pool
    kubeadmcontrolplanes.controlplane.cluster.x-k8s.io: [spec.machineTemplate, spec.replicas, status.replicas]
    clusters.cluster.x-k8s.io:
      - spec.controlPlaneRef
      - spec.paused
      - spec.topology.class
      - spec.topology.classNamespace
      - spec.topology.classRef
      - spec.topology.controlPlane.replicas
      - spec.topology.version
      - spec.topology.workers
      - status.controlPlane.replicas
      - status.controlPlane.versions
      - status.v1beta2.controlPlane.replicas
      - status.v1beta2.workers.replicas
      - status.workers.replicas
      - status.workers.versions
  kinds:
    - {file: machine-deployment, checks: MACHINE_DEPLOYMENT}
    - {file: machine-set, checks: MACHINE_SET}
    - {file: machine-pool, checks: MACHINE_POOL}
    - {file: kubeadm-control-plane, checks: CONTROL_PLANE}
    - {file: cluster, checks: CLUSTER}
    - {file: cluster-class, checks: CLUSTER_CLASS}
    - {file: kubeadm-config-template, checks: KUBEADM_CONFIG_TEMPLATE}
    - {file: machine-template, checks: MACHINE_TEMPLATE}
    - {file: machine, checks: MOVABLE}
