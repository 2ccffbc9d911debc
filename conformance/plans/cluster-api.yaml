sampled: 90
combined: 60

values:
  version: [v1.33.4, v1.34.1]
  # The objects were made on 1 March 2026.
  rollout.after: ["2026-01-10T00:00:00Z", "2027-01-10T00:00:00Z"]
  maxSurge: [0, 1, 25%]
  maxUnavailable: [0, 1]
  spec.replicas: [5, 1]
  machineNaming.template: ["node-{{ .random }}"]
  failureDomain: [zone-b]
  format: [cloud-config, ignition]
  cidrBlocks[]: [10.200.0.0/16]
  serviceDomain: [corp.example.com]
  controlPlane.replicas: [5]
  divisor: ["0", "1", 1Mi]
  extraEnvs[]: [{name: TZ, value: UTC}]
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
  $.metadata.labels: {example.com/team: [search]}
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

  - name: ignition-control-plane
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: flatcar, namespace: retail, creationTimestamp: *made}
      spec:
        replicas: 3
        version: v1.33.2
        machineTemplate: *machines
        kubeadmConfigSpec:
          format: ignition
          ignition:
            containerLinuxConfig:
              strict: true
              additionalConfig: "systemd:\n  units: [{name: kubeadm.service, enabled: true}]\n"
          clusterConfiguration:
            apiServer:
              extraEnvs:
                - {name: TZ, value: UTC}
                - {name: GOMAXPROCS, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: "1"}}}
          initConfiguration: &tainted
            nodeRegistration:
              name: ${COREOS_EC2_HOSTNAME}
              taints: [{key: example.com/boot, effect: NoExecute, timeAdded: "2026-03-01T12:00:00Z"}]
          joinConfiguration: *tainted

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
        infrastructure: &network
          templateRef: {apiVersion: &infrastructure infrastructure.cluster.x-k8s.io/v1beta2, kind: DevClusterTemplate, name: network}
        controlPlane: &control
          templateRef: {apiVersion: &controlPlane controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate, name: control}
          machineInfrastructure:
            templateRef: {apiVersion: *infrastructure, kind: DevMachineTemplate, name: control}
        workers: &workers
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
        variables: &variables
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
              - selector: &ofControlPlane {apiVersion: *controlPlane, kind: KubeadmControlPlaneTemplate, matchResources: {controlPlane: true}}
                jsonPatches:
                  - op: add
                    path: /spec/template/spec/kubeadmConfigSpec
                    valueFrom: {template: "preKubeadmCommands: [keep-audit-logs {{ .auditDays }}]"}

  - name: topology-with-builtins
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: office, namespace: retail, creationTimestamp: *made, labels: {example.com/team: desk}}
      spec:
        clusterNetwork: {pods: {cidrBlocks: [10.64.0.0/16]}, services: {cidrBlocks: [10.96.0.0/20]}}
        topology:
          classRef: {name: proxied}
          version: v1.33.2
          controlPlane: {replicas: 3}
          workers:
            machineDeployments:
              - {name: apps, class: general, replicas: 4, metadata: {labels: {tier: front}}}
    related:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      metadata: {name: proxied, namespace: retail}
      spec:
        infrastructure: *network
        controlPlane: *control
        workers: *workers
        variables: *variables
        patches:
          - name: proxy
            definitions:
              - selector: *ofControlPlane
                jsonPatches:
                  - op: add
                    path: /spec/template/spec/kubeadmConfigSpec
                    valueFrom:
                      template: |
                        preKubeadmCommands:
                          - no-proxy {{ toJson .builtin.cluster.network | b64enc }}
                          - expect-members {{ .builtin.controlPlane.replicas }}
          - name: tags
            definitions:
              - selector:
                  apiVersion: *infrastructure
                  kind: DevMachineTemplate
                  matchResources: {machineDeploymentClass: {names: [general]}}
                jsonPatches:
                  - {op: add, path: /spec/template/spec/tags, valueFrom: {template: "{{ toJson .builtin.cluster.metadata.labels }}"}}
                  - {op: add, path: /spec/template/spec/pool, valueFrom: {template: "{{ toJson .builtin.machineDeployment.metadata.labels }}"}}

heldOut:
  - name: deployment-on-delete
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
      metadata: {name: lab-gpu, namespace: research, creationTimestamp: *made}
      spec:
        clusterName: lab
        replicas: 2
        selector: {matchLabels: {pool: gpu}}
        rollout: {after: "2026-02-01T00:00:00Z", strategy: {type: OnDelete}}
        machineNaming: {template: "gpu-{{ .random }}"}
        template:
          metadata: {labels: {pool: gpu}}
          spec:
            clusterName: lab
            version: v1.33.4
            bootstrap:
              configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: TalosConfigTemplate, name: gpu-7}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate, name: gpu-7}

  - name: control-plane-with-external-etcd
    object:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
      metadata: {name: lab, namespace: research, creationTimestamp: *made}
      spec:
        replicas: 2
        version: v1.33.4
        machineTemplate: *machines
        kubeadmConfigSpec:
          verbosity: 0
          bootCommands: [mkdir -p /etc/kubernetes/patches]
          files:
            - {path: /etc/hosts, append: true, encoding: base64, owner: "root:root", content: MTI3LjAuMC4xIGFwaQo=}
          clusterConfiguration:
            imageRepository: registry.example.com/k8s
            certificateValidityPeriodDays: 180
            etcd:
              external: {endpoints: ["https://192.0.2.21:2379"], caFile: /pki/ca.crt, certFile: /pki/etcd.crt, keyFile: /pki/etcd.key}
            scheduler:
              extraEnvs: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
          initConfiguration:
            skipPhases: [addon/kube-proxy]
            localAPIEndpoint: {bindPort: 8443}
            patches: {directory: /etc/kubernetes/patches}
          joinConfiguration:
            controlPlane: {localAPIEndpoint: {bindPort: 8443}}
            patches: {directory: /etc/kubernetes/patches}
            timeouts: {tlsBootstrapSeconds: 600}

  - name: topology-with-conditions
    object:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
      metadata: {name: lab, namespace: retail, creationTimestamp: *made, annotations: {example.com/proxy: "on"}}
      spec:
        clusterNetwork: {serviceDomain: lab.local, apiServerPort: 8443}
        topology:
          classRef: {name: conditional}
          version: v1.33.4
          controlPlane: {replicas: 1, metadata: {annotations: {example.com/audit: full}}}
          variables: [{name: machineSize, value: medium}]
          workers:
            machineDeployments:
              - {name: train, class: accelerated, replicas: 2}
    related:
      apiVersion: cluster.x-k8s.io/v1beta2
      kind: ClusterClass
      metadata: {name: conditional, namespace: retail}
      spec:
        infrastructure: *network
        controlPlane: *control
        workers: *workers
        variables: *variables
        patches:
          - name: proxy
            enabledIf: '{{ with .builtin.cluster }}{{ if .metadata }}{{ if .metadata.annotations }}true{{ end }}{{ end }}{{ end }}'
            definitions:
              - selector: &ofTraining
                  apiVersion: *infrastructure
                  kind: DevMachineTemplate
                  matchResources: {machineDeploymentClass: {names: ["accel*"]}}
                jsonPatches: [{op: add, path: /spec/template/spec/proxy, value: true}]
          - name: peers
            definitions:
              - selector: *ofTraining
                jsonPatches:
                  - {op: add, path: /spec/template/spec/peers, valueFrom: {variable: builtin.machineDeployment.replicas}}
                  - {op: add, path: /spec/template/spec/size, valueFrom: {variable: machineSize}}
          - name: audit
            definitions:
              - selector: *ofControlPlane
                jsonPatches:
                  - op: add
                    path: /spec/template/spec/kubeadmConfigSpec
                    valueFrom:
                      template: 'preKubeadmCommands: [audit {{ index .builtin "controlPlane" "metadata" | toJson | b64enc }}]'
