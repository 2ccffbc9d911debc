sampled: 120
combined: 90

values:
  version: [v1.33.4, v1.34.1]
  # The objects were made on 1 March 2026.
  rollout.after: ["2026-01-10T00:00:00Z", "2027-01-10T00:00:00Z"]
  maxSurge: [0, 1, 25%]
  maxUnavailable: [0, 1]
  spec.replicas: [5, 1]
  machineNaming.template: ["node-{{ .random }}"]
  failureDomain: [zone-b]
  format: [cloud-config]
  imagePullPolicy: [IfNotPresent]
  taints[]: [{key: example.com/dedicated, effect: NoSchedule, propagation: Always}]
  nodeRegistration.taints[]: [{key: example.com/dedicated, effect: NoSchedule}]
  files[]: [{path: /etc/motd, content: welcome}]
  dns.imageTag: [v1.12.1]
  local.imageTag: [3.6.4-0]
  machineDeployments[]: [{name: extra, class: general, replicas: 1}]
  machineDeployments[].class: [general, accelerated]
  topology.variables[]: [{name: auditDays, value: 30}]
  overrides[]: [{name: machineSize, value: huge}, {name: machineSize, value: medium}]

entries:
  clusterConfiguration.featureGates: {ControlPlaneKubeletLocalMode: [true, false]}
  $.metadata.annotations: {cluster.x-k8s.io/paused: [""]}
  template.metadata.annotations: {cluster.x-k8s.io/restartedAt: ["2026-06-01T00:00:00Z"]}
  template.metadata.labels: {node-role.kubernetes.io/worker: [""]}

bases:
  - name: deployment
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: shop-web, namespace: retail, creationTimestamp: &made "2026-03-01T12:00:00Z"}
      spec:
        clusterName: shop
        replicas: 6
        selector: {matchLabels: {pool: web}}
        template:
          metadata: {labels: {pool: web}}
          spec:
            clusterName: shop
            version: v1.33.2
            bootstrap:
              configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: web-1}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: web-1}

  - name: deployment-with-secret
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: shop-edge, namespace: retail, creationTimestamp: *made, labels: {owner: edge}}
      spec:
        clusterName: shop
        replicas: 3
        selector: {matchLabels: {pool: edge}}
        rollout:
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}
        deletion: {order: Oldest}
        template:
          metadata: {labels: {pool: edge, tier: front}, annotations: {example.com/rack: r7}}
          spec:
            clusterName: shop
            version: v1.33.2
            failureDomain: zone-a
            minReadySeconds: 20
            readinessGates: [{conditionType: NetworkReady}, {conditionType: DiskReady}]
            deletion: {nodeDrainTimeoutSeconds: 600}
            bootstrap: {dataSecretName: edge-ignition-4}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: Metal3MachineTemplate, name: edge-4}

  - name: control-plane
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: shop, namespace: retail, creationTimestamp: *made}
      spec:
        replicas: 3
        version: v1.33.2
        machineTemplate: &machines
          spec:
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: control-1}
        kubeadmConfigSpec:
          clusterConfiguration:
            controllerManager:
              extraArgs: [{name: cloud-provider, value: external}]
          initConfiguration: &external
            nodeRegistration:
              kubeletExtraArgs: [{name: cloud-provider, value: external}]
          joinConfiguration: *external

  - name: hardened-control-plane
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: ledger, namespace: retail, creationTimestamp: *made}
      spec:
        replicas: 3
        version: v1.33.2
        machineTemplate: *machines
        rollout: {before: {certificatesExpiryDays: 21}}
        kubeadmConfigSpec:
          preKubeadmCommands: [swapoff -a, modprobe br_netfilter]
          postKubeadmCommands: [systemctl restart auditd]
          ntp: {enabled: true, servers: [time1.example.com, time2.example.com]}
          users:
            - {name: operator, sudo: ALL=(ALL) ALL, sshAuthorizedKeys: [ssh-ed25519 AAAAexample]}
          files:
            - {path: /etc/kubernetes/audit.yaml, permissions: "0600", content: "kind: Policy\nrules: []\n"}
            - path: /etc/kubernetes/encryption.yaml
              contentFrom: {secret: {name: encryption-2, key: config}}
          diskSetup:
            partitions: [{device: /dev/sdb, layout: true}]
            filesystems: [{device: /dev/sdb1, filesystem: ext4, label: etcd}]
          mounts: [[LABEL=etcd, /var/lib/etcd]]
          clusterConfiguration:
            dns: {imageTag: v1.12.0}
            etcd: {local: {dataDir: /var/lib/etcd/data}}
            apiServer:
              certSANs: [api.example.com, 192.0.2.10]
              extraArgs: [{name: profiling, value: "false"}, {name: audit-log-maxage, value: "14"}]
              extraVolumes: [{name: audit, hostPath: /var/log/audit, mountPath: /var/log/audit}]
          initConfiguration: &local
            nodeRegistration: {criSocket: "unix:///run/containerd/containerd.sock", taints: []}
          joinConfiguration: *local

  - name: topology
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: search, namespace: retail, creationTimestamp: *made}
      spec:
        clusterNetwork: {pods: {cidrBlocks: [10.64.0.0/16]}}
        topology:
          classRef: {name: standard}
          version: v1.33.2
          controlPlane: {replicas: 3}
          variables:
            - {name: machineSize, value: medium}
            - {name: costCentre, value: "4410"}
          workers:
            machineDeployments:
              - {name: index, class: general, replicas: 5, failureDomain: zone-a}
              - name: rank
                class: accelerated
                replicas: 2
                metadata: {labels: {tier: gpu}}
                variables: {overrides: [{name: machineSize, value: large}]}
    related:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      metadata: {name: standard, namespace: retail}
      spec:
        infrastructure:
          templateRef: {apiVersion: &infrastructure infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: network}
        controlPlane:
          templateRef: {apiVersion: &controlPlane controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: control}
          machineInfrastructure:
            templateRef: {apiVersion: *infrastructure, kind: DevMachineTemplate, name: control}
        workers:
          machineDeployments:
            - class: general
              bootstrap: &bootstrap
                templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, name: worker}
              infrastructure:
                templateRef: {apiVersion: *infrastructure, kind: DevMachineTemplate, name: general}
            - class: accelerated
              bootstrap: *bootstrap
              infrastructure:
                templateRef: {apiVersion: *infrastructure, kind: DevMachineTemplate, name: accelerated}
        variables:
          - {name: machineSize, required: false, schema: {openAPIV3Schema: {type: string, default: small}}}
          - {name: auditDays, required: false, schema: {openAPIV3Schema: {type: integer, default: 7}}}
          - {name: costCentre, required: false, schema: {openAPIV3Schema: {type: string}}}
        patches:
          - name: size
            definitions:
              - selector:
                  apiVersion: *infrastructure
                  kind: DevMachineTemplate
                  matchResources: {controlPlane: true, machineDeploymentClass: {names: [general, accelerated]}}
                jsonPatches:
                  - {op: add, path: /spec/template/spec/size, valueFrom: {variable: machineSize}}
          - name: audit
            definitions:
              - selector: {apiVersion: *controlPlane, kind: KubeadmControlPlaneTemplate, matchResources: {controlPlane: true}}
                jsonPatches:
                  - op: add
                    path: /spec/template/spec/kubeadmConfigSpec
                    valueFrom: {template: "preKubeadmCommands: [keep-audit-logs {{ .auditDays }}]"}
