sampled: 80
combined: 80

# What these select is known only to AWS.
unseen:
  - amiSelectorTerms
  - subnetSelectorTerms
  - securityGroupSelectorTerms
  - capacityReservationSelectorTerms

values:
  requirements[]:
    - {key: topology.kubernetes.io/zone, operator: In, values: [eu-west-1a]}
    - {key: topology.kubernetes.io/zone, operator: NotIn, values: [eu-west-1c]}
    - {key: kubernetes.io/arch, operator: In, values: [arm64]}
    - {key: beta.kubernetes.io/arch, operator: In, values: [amd64]}
    - {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}
    - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["9"]}
    - {key: karpenter.k8s.aws/instance-generation, operator: Gte, values: ["5"]}
    - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m6i, c7i]}
    - {key: karpenter.k8s.aws/instance-size, operator: NotIn, values: [large]}
    - {key: node-restriction.kubernetes.io/team, operator: In, values: [ml]}
    - {key: k8s.example.com/tier, operator: NotIn, values: [gold]}
    - {key: example.com/tier, operator: Exists}
    - {key: example.com/tier, operator: DoesNotExist}
    - {key: example.com/team, operator: In, values: [payments]}
  requirements[].values[]: [arm64, on-demand, "6"]
  expireAfter: [Never, 720h, 168h]
  terminationGracePeriod: [0s, 48h]
  consolidateAfter: [Never, 10m]
  budgets[]:
    - {nodes: "0"}
    - {nodes: "0", schedule: 0 9 * * 1-5, duration: 8h}
    - {nodes: 50%, reasons: [Drifted]}
  blockDeviceMappings[]:
    - {deviceName: /dev/xvdc, ebs: {volumeSize: 200Gi, volumeType: gp3}}
  volumeSize: [100G, 1Ti, 1024Gi]
  networkInterfaces[]:
    - {networkCardIndex: 0, deviceIndex: 0, interfaceType: interface}
  placementGroupSelector: [{name: spread}, {id: pg-0123456789abcdef0}]

entries:
  kubeReserved: &reserved {cpu: ["1", 1000m], memory: [1Gi], pid: ["1000"]}
  systemReserved: *reserved
  evictionHard: {memory.available: [500Mi], nodefs.available: [10%]}
  limits: {nodes: ["40"], cpu: ["8"]}
  template.metadata.labels: {example.com/tier: [gold]}
  $.metadata.annotations: {karpenter.sh/do-not-disrupt: ["true"]}

bases:
  - name: general-pool
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: general, labels: {owner: platform}}
      spec:
        template:
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}
            requirements:
              - {key: kubernetes.io/arch, operator: In, values: [amd64]}
              - {key: karpenter.sh/capacity-type, operator: In, values: [spot, on-demand]}
        limits: {cpu: 400}
      status: {nodes: 24}

  - name: tainted-pool
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: batch, annotations: {example.com/ticket: OPS-12}}
      spec:
        weight: 20
        template:
          metadata:
            labels: {example.com/team: data, workload: batch}
            annotations: {example.com/cost-centre: "4410"}
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: tuned}
            expireAfter: 336h
            terminationGracePeriod: 90m
            taints:
              - {key: example.com/batch, value: "true", effect: NoSchedule}
              - {key: example.com/preemptible, effect: PreferNoSchedule}
            startupTaints:
              - {key: node.cilium.io/agent-not-ready, effect: NoExecute}
            requirements:
              - {key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m], minValues: 2}
              - {key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ["4"]}
              - {key: karpenter.sh/capacity-type, operator: In, values: [spot]}
              - {key: example.com/rack, operator: In, values: [north]}
        disruption:
          consolidationPolicy: WhenEmpty
          consolidateAfter: 5m
          budgets:
            - {nodes: 20%}
            - {nodes: "0", schedule: 0 8 * * 1-5, duration: 10h, reasons: [Drifted, Underutilized]}
        limits: {cpu: "2000", memory: 4000Gi}
      status: {nodes: 60}

  - name: static-pool
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: ingress}
      spec:
        replicas: 4
        template:
          metadata: {labels: {}}
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}
            expireAfter: Never
            taints: []
            requirements:
              - {key: node.kubernetes.io/instance-type, operator: In, values: [m7g.xlarge]}
              - {key: topology.kubernetes.io/zone, operator: NotIn, values: [eu-west-1b]}
        limits: {nodes: 6}
      status: {nodes: 4}

  - name: family-pool
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: compute}
      spec:
        template:
          metadata: {labels: {node-restriction.kubernetes.io/team: render}}
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: general}
            requirements:
              - {key: karpenter.k8s.aws/instance-family, operator: In, values: [m5, m6i, c7i]}
              - {key: karpenter.k8s.aws/instance-size, operator: NotIn, values: [large, metal]}
              - {key: example.com/tier, operator: Exists}
      status: {nodes: 12}

  - name: general-class
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: general}
      spec:
        role: shop-nodes
        amiSelectorTerms: [{alias: al2023@v20260415}]
        subnetSelectorTerms: [{tags: {karpenter.sh/discovery: shop}}]
        securityGroupSelectorTerms: [{tags: {karpenter.sh/discovery: shop}}]

  - name: tuned-class
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: tuned, labels: {owner: data}}
      spec:
        instanceProfile: shop-batch
        amiFamily: AL2023
        amiSelectorTerms: [{id: ami-0a1b2c3d4e5f60718}]
        subnetSelectorTerms: [{id: subnet-0a1b2c3d}, {id: subnet-0e5f6a7b}]
        securityGroupSelectorTerms: [{id: sg-0a1b2c3d}]
        tags: {team: data, cost-centre: "4410"}
        detailedMonitoring: true
        associatePublicIPAddress: false
        instanceStorePolicy: RAID0
        metadataOptions: {httpPutResponseHopLimit: 2}
        userData: |
          #!/bin/bash
          sysctl -w vm.max_map_count=262144
        blockDeviceMappings:
          - deviceName: /dev/xvda
            rootVolume: true
            ebs: {volumeSize: 100Gi, volumeType: gp3, encrypted: true, iops: 4000}
          - deviceName: /dev/xvdb
            ebs: {volumeSize: 1Ti, volumeType: st1, deleteOnTermination: true}
        kubelet:
          maxPods: 58
          clusterDNS: [10.100.0.10, 169.254.20.10]
          kubeReserved: {cpu: 200m, memory: 1Gi}
          evictionSoft: {memory.available: 5%}
          evictionSoftGracePeriod: {memory.available: 90s}
          imageGCHighThresholdPercent: 80

heldOut:
  - name: ranged-pool
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: web}
      spec:
        template:
          metadata: {labels: {example.com/tier: silver}}
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: bottlerocket}
            expireAfter: 1h30m
            requirements:
              - {key: karpenter.k8s.aws/instance-cpu, operator: Gt, values: ["3"]}
              - {key: karpenter.k8s.aws/instance-cpu, operator: Lt, values: ["17"]}
              - {key: kubernetes.io/os, operator: In, values: [linux]}
              - {key: topology.kubernetes.io/zone, operator: In, values: [eu-west-1a, eu-west-1b]}
        disruption: {consolidateAfter: 0s, budgets: [{nodes: "3"}]}
      status: {nodes: 31}

  - name: arm-pool
    object:
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: graviton}
      spec:
        template:
          metadata: {annotations: {example.com/owner: builds}}
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: custom}
            startupTaints: [{key: ebs.csi.aws.com/agent-not-ready, effect: NoExecute}]
            requirements:
              - {key: kubernetes.io/arch, operator: NotIn, values: [amd64]}
              - {key: karpenter.k8s.aws/instance-size, operator: In, values: [xlarge, 8xlarge]}
              - {key: example.com/spare, operator: DoesNotExist}
      status: {nodes: 5}

  - name: bottlerocket-class
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: bottlerocket}
      spec:
        role: web-nodes
        amiSelectorTerms: [{alias: bottlerocket@latest}]
        subnetSelectorTerms: [{tags: {tier: private}}]
        securityGroupSelectorTerms: [{name: web}]
        ipPrefixCount: 2
        userData: "[settings.kubernetes]\nmax-pods = 110\n"
        metadataOptions: {httpEndpoint: enabled, httpProtocolIPv6: enabled, httpTokens: optional}
        blockDeviceMappings:
          - deviceName: /dev/xvdb
            ebs: {snapshotID: snap-0a1b2c3d, volumeInitializationRate: 200, throughput: 250, volumeType: gp3}

  - name: custom-class
    object:
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: custom}
      spec:
        role: build-nodes
        amiFamily: Custom
        amiSelectorTerms: [{name: builds-*, owner: self}]
        subnetSelectorTerms: [{tags: {tier: private}}]
        securityGroupSelectorTerms: [{name: builds}]
        tags: {}
        detailedMonitoring: false
        kubelet:
          podsPerCore: 4
          cpuCFSQuota: false
          systemReserved: {cpu: 100m, ephemeral-storage: 2Gi}
          evictionHard: {nodefs.inodesFree: 5%}
          evictionMaxPodGracePeriod: 0
