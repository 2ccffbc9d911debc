# Written by `make crd-defaults`. Do not edit.
kinds:
  - group: cluster.x-k8s.io
    kind: MachineDeployment
    versions: [v1beta2]
  - group: cluster.x-k8s.io
    kind: MachineDeployment
    versions: [v1beta1]
  - group: cluster.x-k8s.io
    kind: MachineSet
    versions: [v1beta2]
  - group: cluster.x-k8s.io
    kind: MachineSet
    versions: [v1beta1]
  - group: cluster.x-k8s.io
    kind: MachinePool
    versions: [v1beta2]
  - group: cluster.x-k8s.io
    kind: MachinePool
    versions: [v1beta1]
  - group: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    versions: [v1beta2]
    defaults:
      spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraEnvs.valueFrom.secretKeyRef.name: ""
  - group: controlplane.cluster.x-k8s.io
    kind: KubeadmControlPlane
    versions: [v1beta1]
    defaults:
      spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.kubeadmConfigSpec.clusterConfiguration.scheduler.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.rolloutStrategy: {"rollingUpdate":{"maxSurge":1},"type":"RollingUpdate"}
  - group: cluster.x-k8s.io
    kind: Cluster
    versions: [v1beta2]
  - group: cluster.x-k8s.io
    kind: Cluster
    versions: [v1beta1]
  - group: cluster.x-k8s.io
    kind: ClusterClass
    versions: [v1beta2]
    defaults:
      spec.variables.schema.openAPIV3Schema.x-kubernetes-validations.reason: "FieldValueInvalid"
  - group: cluster.x-k8s.io
    kind: ClusterClass
    versions: [v1beta1]
    defaults:
      spec.variables.schema.openAPIV3Schema.x-kubernetes-validations.reason: "FieldValueInvalid"
  - group: bootstrap.cluster.x-k8s.io
    kind: KubeadmConfigTemplate
    versions: [v1beta2]
    defaults:
      spec.template.spec.clusterConfiguration.apiServer.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.apiServer.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.apiServer.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.template.spec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.template.spec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.template.spec.clusterConfiguration.scheduler.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.scheduler.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.scheduler.extraEnvs.valueFrom.secretKeyRef.name: ""
  - group: bootstrap.cluster.x-k8s.io
    kind: KubeadmConfigTemplate
    versions: [v1beta1]
    defaults:
      spec.template.spec.clusterConfiguration.apiServer.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.apiServer.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.apiServer.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.template.spec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.controllerManager.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.template.spec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.etcd.local.extraEnvs.valueFrom.secretKeyRef.name: ""
      spec.template.spec.clusterConfiguration.scheduler.extraEnvs.valueFrom.configMapKeyRef.name: ""
      spec.template.spec.clusterConfiguration.scheduler.extraEnvs.valueFrom.fileKeyRef.optional: false
      spec.template.spec.clusterConfiguration.scheduler.extraEnvs.valueFrom.secretKeyRef.name: ""
