sampled: 60
combined: 90

values:
  spec.kubernetes.version: [1.33.5, 1.34.2, 1.34.4, 1.35.1]
  workers[].kubernetes.version: [1.32.9, 1.33.4, 1.33.5, 1.34.2]
  workers[]:
    - {name: extra, minimum: 1, maximum: 2, machine: {type: small, image: {name: gardenlinux, version: 1877.4.0}}}
  machine.image.version: [1877.5.0, 1877.4.1, 2150.1.0]
  machine.architecture: [arm64]
  updateStrategy: [AutoRollingUpdate, AutoInPlaceUpdate, ManualInPlaceUpdate]
  volume.size: [80Gi, 050Gi]
  dataVolumes[]: [{name: scratch, size: 200Gi}]
  providerConfig:
    - {apiVersion: local.provider.extensions.gardener.cloud/v1alpha1, kind: WorkerConfig}
    - {apiVersion: &openstack openstack.provider.extensions.gardener.cloud/v1alpha1, kind: WorkerConfig}
    - {apiVersion: *openstack, kind: WorkerConfig, serverGroup: {policy: soft-affinity}}
    - {apiVersion: *openstack, kind: WorkerConfig, nodeTemplate: {capacity: {cpu: 8, gpu: 0, memory: 32Gi}}}
  serverGroup.policy: [soft-affinity, soft-anti-affinity]
  taints[]: [{key: example.com/dedicated, value: build, effect: NoSchedule}]
  cpuManagerPolicy: [none, static]
  kubeReserved.cpu: [80m, 250m, "0.08"]
  kubeReserved.memory: [1Gi, 2Gi, 1024Mi]
  kubeReserved.pid: [20k, "20000"]
  kubeReserved.ephemeralStorage: [5Gi]
  memoryAvailable: [100Mi, 5%]
  imageFSAvailable: [5%]
  imageFSInodesFree: [5%]
  nodeFSAvailable: [5%, 2Gi]
  nodeFSInodesFree: [5%]
  maxPods: [64]
  kubeProxy.mode: [IPTables, IPVS, NFTables]
  nodeLocalDNS: [{enabled: true}, {enabled: false}]
  hibernation.enabled: [true]
  purpose: [production]

bases:
  - name: plain
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: shop, namespace: garden-retail, resourceVersion: "7"}
      spec:
        cloudProfile: {kind: CloudProfile, name: local}
        credentialsBindingName: local
        region: north
        networking: {type: calico, nodes: 10.0.0.0/16}
        maintenance: {timeWindow: {begin: 020000+0000, end: 030000+0000}}
        kubernetes: {version: 1.33.4}
        provider:
          type: local
          workers:
            - name: web
              minimum: 2
              maximum: 6
              machine: {type: medium, architecture: amd64, image: {name: gardenlinux, version: 1877.4.0}}

  - name: pinned
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: search, namespace: garden-retail, resourceVersion: "7", labels: {stage: live}}
      spec:
        cloudProfile: {kind: CloudProfile, name: local}
        credentialsBindingName: local
        region: north
        networking: {type: calico, nodes: 10.0.0.0/16}
        maintenance: {timeWindow: {begin: 020000+0000, end: 030000+0000}}
        kubernetes:
          version: 1.34.2
          kubeProxy: {enabled: true, mode: IPVS}
          kubelet:
            cpuManagerPolicy: none
            kubeReserved: {cpu: 100m, memory: 2Gi, ephemeralStorage: 1Gi}
            evictionHard: {memoryAvailable: 1Gi, nodeFSAvailable: 10%}
        systemComponents: {nodeLocalDNS: {enabled: true}}
        provider:
          type: local
          workers:
            - name: index
              minimum: 3
              maximum: 9
              zones: [north-a, north-b]
              labels: {role: index}
              volume: {size: 50Gi, type: fast}
              machine: {type: large, architecture: amd64, image: {name: gardenlinux, version: 1877.4.0}}
            - name: crawl
              minimum: 1
              maximum: 4
              zones: [north-a]
              volume: {size: 30Gi, encrypted: true}
              dataVolumes: [{name: cache, size: 100Gi, type: fast}, {name: logs, size: 20Gi}]
              machine: {type: medium, architecture: amd64, image: {name: ubuntu, version: 24.4.2}}
              kubernetes:
                version: 1.33.4
                kubelet: {maxPods: 40, kubeReserved: {memory: 512Mi}}
      status:
        credentials:
          rotation:
            certificateAuthorities: {phase: Completed, lastInitiationTime: "2026-02-03T04:05:06Z"}

  - name: in-place
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: ledger, namespace: garden-retail, resourceVersion: "7"}
      spec:
        cloudProfile: {kind: CloudProfile, name: local}
        credentialsBindingName: local
        region: north
        networking: {type: calico, nodes: 10.0.0.0/16}
        maintenance: {timeWindow: {begin: 020000+0000, end: 030000+0000}}
        kubernetes:
          version: 1.34.2
          kubelet: {evictionHard: {memoryAvailable: 200Mi}}
        systemComponents: {nodeLocalDNS: {enabled: true}}
        provider:
          type: local
          workers:
            - name: metal
              minimum: 3
              maximum: 3
              updateStrategy: AutoInPlaceUpdate
              volume: {size: 50Gi}
              machine: {type: metal, architecture: amd64, image: {name: gardenlinux, version: 1877.4.0}}
            - name: database
              minimum: 2
              maximum: 2
              updateStrategy: ManualInPlaceUpdate
              machine: {type: metal, architecture: amd64, image: {name: gardenlinux, version: 1877.4.0}}
              kubernetes:
                version: 1.33.4
                kubelet: {cpuManagerPolicy: static, kubeReserved: {cpu: "1", memory: 4Gi}}
            - name: jobs
              minimum: 1
              maximum: 5
              machine: {type: medium, architecture: amd64, image: {name: gardenlinux, version: 1877.4.0}}

  - name: openstack
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: media, namespace: garden-retail, resourceVersion: "7"}
      spec:
        cloudProfile: {kind: CloudProfile, name: openstack}
        credentialsBindingName: openstack
        region: north
        networking: {type: calico, nodes: 10.0.0.0/16}
        maintenance: {timeWindow: {begin: 020000+0000, end: 030000+0000}}
        kubernetes: {version: 1.34.2}
        provider:
          type: openstack
          workers:
            - name: encode
              minimum: 2
              maximum: 8
              zones: [north-a]
              volume: {size: 50Gi, type: fast}
              machine: {type: g_c8_m32, architecture: amd64, image: {name: gardenlinux, version: 1877.4.0}}
              providerConfig:
                apiVersion: *openstack
                kind: WorkerConfig
                serverGroup: {policy: soft-anti-affinity}
                additionalSecurityGroups: [storage, monitoring]
                machineLabels:
                  - {name: licence, value: gold, triggerRollingOnUpdate: true}
                  - {name: owner, value: media}

heldOut:
  - name: openstack-mixed
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: billing, namespace: garden-finance, resourceVersion: "31"}
      spec:
        cloudProfile: {kind: CloudProfile, name: openstack}
        credentialsBindingName: openstack
        region: south
        networking: {type: cilium, nodes: 10.8.0.0/16}
        maintenance: {confineSpecUpdateRollout: true, timeWindow: {begin: 220000+0100, end: 230000+0100}}
        kubernetes:
          version: 1.33.5
          kubeProxy: {enabled: false}
          kubelet: {kubeReserved: {cpu: "1", pid: 30k}, evictionHard: {imageFSAvailable: 15%}}
        systemComponents: {nodeLocalDNS: {enabled: true}}
        provider:
          type: openstack
          workers:
            - name: invoices
              minimum: 2
              maximum: 10
              zones: [south-a, south-b]
              cri: {name: containerd}
              dataVolumes: [{name: spool, size: 40Gi, encrypted: false}]
              volume: {size: 64Gi}
              machine: {type: m_c4_m32, architecture: amd64, image: {name: flatcar, version: 4230.2.1}}
              providerConfig:
                apiVersion: *openstack
                kind: WorkerConfig
                machineLabels: [{name: backup, value: nightly, triggerRollingOnUpdate: true}]
            - name: vault
              minimum: 3
              maximum: 3
              zones: [south-a]
              updateStrategy: ManualInPlaceUpdate
              machine: {type: metal, architecture: amd64, image: {name: gardenlinux, version: 1877.4.1}}
              kubernetes: {version: 1.32.9}

  - name: across-versions
    object:
      apiVersion: core.gardener.cloud/v1beta1
      kind: Shoot
      metadata: {name: edge, namespace: garden-finance, resourceVersion: "12"}
      spec:
        cloudProfile: {kind: CloudProfile, name: local}
        credentialsBindingName: local
        region: south
        networking: {type: calico, nodes: 10.9.0.0/16}
        maintenance: {timeWindow: {begin: 220000+0100, end: 230000+0100}}
        kubernetes:
          version: 1.34.4
          kubeProxy: {enabled: true, mode: NFTables}
        systemComponents: {nodeLocalDNS: {enabled: false}}
        provider:
          type: local
          workers:
            - name: old
              minimum: 0
              maximum: 3
              machine: {type: small, architecture: arm64, image: {name: gardenlinux, version: 1877.5.0}}
              kubernetes: {version: 1.33.5, kubelet: {cpuManagerPolicy: static}}
            - name: current
              minimum: 1
              maximum: 20
              taints: [{key: example.com/edge, effect: NoExecute}]
              machine: {type: small, architecture: amd64, image: {name: gardenlinux, version: 1877.5.0}}
              kubernetes: {kubelet: {evictionHard: {nodeFSInodesFree: 10%}}}
