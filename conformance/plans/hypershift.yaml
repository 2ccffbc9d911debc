sampled: 60
combined: 35

# Whether these yield a machine config is up to the tuning operator.
unseen: [tuningConfig]

values:
  release.image: &releases
    - registry.example.com/ocp-release:4.20.6-multi
    - registry.example.com/ocp-release:4.21.3-multi
    - mirror.example.com/ocp-release:4.20.4-multi
  controlPlaneRelease.image: *releases
  pausedUntil: ["true"]
  nodeDrainTimeout: [10m]
  config[].name: [chrony]
  aws.region: [us-west-2]
  aws.ami: [ami-0a1b2c3d4e5f60718]
  aws.instanceProfile: [shop-x7k2p-worker-profile, shop-restricted]
  aws.subnet.id: [subnet-0f9e8d7c6b5a43210]
  securityGroups[]: [{id: sg-0f9e8d7c6b5a43210}]
  aws.rootVolume.type: [gp3, io2]
  aws.rootVolume.size: [120, 200]
  capacityReservation.id: [cr-0a1b2c3d4e5f60718]
  encryptionKey: ["arn:aws:kms:us-east-1:111122223333:key/disks"]
  azure.image:
    - {type: AzureMarketplace, azureMarketplace: {imageGeneration: Gen1}}
    - {type: ImageID, imageID: /images/rhcos-2}
  azure.availabilityZone: ["2"]
  osDisk.sizeGiB: [30, 120]
  additionalNetworks[].name: [infra/storage]
  httpsProxy: ["http://proxy2.example.com:3128"]
  httpProxy: ["http://proxy2.example.com:3128"]
  noProxy: [".example.com", "10.0.0.0/8,.internal"]
  imageContentSources[]: [{source: registry.example.com/tools, mirrors: [mirror.example.com/tools]}]
  tlsSecurityProfile: [{type: Modern, modern: {}}, {type: Intermediate, intermediate: {}}]

entries:
  $.metadata.annotations:
    hypershift.openshift.io/ec2-instance-metadata-http-tokens: [required, optional]
    hypershift.openshift.io/aws-machine-public-ips: ["true", "false"]
    hypershift.openshift.io/control-plane-operator-image: [registry.example.com/operator:7]
    hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints: ["true"]
    hypershift.openshift.io/kubevirt-vm-jsonpatch:
      - '[{"op":"add","path":"/spec/template/spec/priorityClassName","value":"high"}]'
      - '[ {"op": "add", "path": "/spec/template/spec/priorityClassName", "value": "high"} ]'

bases:
  - name: aws-cluster
    object: &awsCluster
      apiVersion: &api hypershift.openshift.io/v1beta1
      kind: HostedCluster
      metadata: &shop {name: shop, namespace: clusters}
      spec:
        infraID: shop-x7k2p
        release: &clusterRelease {image: "registry.example.com/ocp-release:4.21.2-multi"}
        pullSecret: &pullSecret {name: pull}
        networking: &networking
          clusterNetwork: [{cidr: 10.128.0.0/14}]
          serviceNetwork: [{cidr: 172.30.0.0/16}]
          machineNetwork: [{cidr: 10.0.0.0/16}]
        services: &services
          - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
          - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
          - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
          - {service: Ignition, servicePublishingStrategy: {type: Route}}
        platform: &awsPlatform
          type: AWS
          aws:
            region: us-east-1
            endpointAccess: Public
            rolesRef:
              controlPlaneOperatorARN: &role arn:aws:iam::111122223333:role/shop
              imageRegistryARN: *role
              ingressARN: *role
              kubeCloudControllerARN: *role
              networkARN: *role
              nodePoolManagementARN: *role
              storageARN: *role
      status: &clusterStatus
        kubeconfig: {name: admin}
        ignitionEndpoint: ignition.shop.example.net
        payloadArch: Multi
        platform: {aws: {defaultWorkerSecurityGroupID: sg-0a1b2c3d4e5f60718}}
    related: &awsPool
      apiVersion: *api
      kind: NodePool
      metadata: &pool {name: shop-web, namespace: clusters}
      spec:
        clusterName: shop
        arch: amd64
        replicas: 6
        release: &poolRelease {image: "registry.example.com/ocp-release:4.20.4-multi"}
        management: &replace
          upgradeType: Replace
          replace: {strategy: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
        platform: &awsMachines
          type: AWS
          aws: {instanceType: m6i.xlarge, subnet: {id: subnet-0a1b2c3d4e5f60718}}
      status: &poolStatus {replicas: 6, version: 4.20.4}

  - name: cluster-behind-a-proxy
    object:
      apiVersion: *api
      kind: HostedCluster
      metadata: *shop
      spec:
        infraID: shop-x7k2p
        release: {image: "registry.example.com/ocp-release:4.21.1-multi"}
        pullSecret: *pullSecret
        networking: *networking
        services: *services
        platform: *awsPlatform
        sshKey: {name: ssh}
        additionalTrustBundle: {name: company-ca}
        imageContentSources:
          - {source: registry.example.com/ocp, mirrors: [a.example.com/ocp, b.example.com/ocp]}
          - {source: registry.example.com/apps, mirrors: [a.example.com/apps]}
        configuration:
          apiServer: {audit: {profile: Default}}
          proxy: {httpProxy: "http://proxy.example.com:3128", httpsProxy: "http://proxy.example.com:3128", noProxy: ".internal,10.0.0.0/8"}
          image: {registrySources: {blockedRegistries: [old.example.com, bad.example.com]}}
      status: *clusterStatus
    related:
      apiVersion: *api
      kind: NodePool
      metadata: *pool
      spec:
        clusterName: shop
        arch: amd64
        release: {image: "registry.example.com/ocp-release:4.21.1-multi"}
        management: *replace
        platform: *awsMachines
      status: {version: 4.21.1}

  - name: aws-pool
    object: *awsPool
    related: *awsCluster

  - name: tuned-aws-pool
    object:
      apiVersion: *api
      kind: NodePool
      metadata: *pool
      spec:
        clusterName: shop
        autoScaling: {min: 2, max: 9}
        release: *poolRelease
        management: *replace
        config: [{name: kubelet}, {name: sysctls}]
        nodeLabels: {tier: web}
        taints: [{key: dedicated, value: web, effect: NoSchedule}]
        platform:
          type: AWS
          aws:
            ami: ami-0123456789abcdef0
            instanceType: m6i.xlarge
            instanceProfile: shop-web
            subnet: {filters: [{name: "tag:tier", values: [web, edge]}]}
            securityGroups: [{id: sg-0123456789abcdef0}, {id: sg-0fedcba9876543210}]
            rootVolume: {size: 120, type: gp3, iops: 4000, encrypted: true}
            resourceTags: [{key: team, value: web}]
            placement: {tenancy: dedicated}
      status: *poolStatus
    related: *awsCluster

  - name: azure-pool
    object:
      apiVersion: *api
      kind: NodePool
      metadata: *pool
      spec:
        clusterName: shop
        replicas: 6
        release: *poolRelease
        management: *replace
        platform:
          type: Azure
          azure:
            vmSize: Standard_D4s_v5
            availabilityZone: "1"
            subnetID: /subscriptions/6f1c2a9e-3b7d-4c58-9a10-5e2d8b7f4c31/resourceGroups/shop/providers/Microsoft.Network/virtualNetworks/shop/subnets/nodes
            osDisk: {sizeGiB: 120, diskStorageAccountType: Premium_LRS}
            image:
              type: AzureMarketplace
              azureMarketplace: {publisher: example, offer: rhcos, sku: worker, version: 420.1.7}
      status: *poolStatus
    related:
      apiVersion: *api
      kind: HostedCluster
      metadata: *shop
      spec:
        {infraID: shop-x7k2p, release: *clusterRelease, pullSecret: *pullSecret, networking: *networking, services: *services,
         platform: {type: Azure, azure: {location: westeurope}}}
      status: *clusterStatus

  - name: kubevirt-pool
    object:
      apiVersion: *api
      kind: NodePool
      metadata:
        name: shop-web
        namespace: clusters
        annotations:
          hypershift.openshift.io/kubevirt-vm-jsonpatch: '[{"op":"add","path":"/spec/template/spec/priorityClassName","value":"high"}]'
      spec:
        clusterName: shop
        replicas: 6
        release: *poolRelease
        management: *replace
        platform:
          type: KubeVirt
          kubevirt:
            compute: {cores: 4, memory: 16Gi}
            rootVolume: {type: Persistent, persistent: {size: 64Gi}}
            additionalNetworks: [{name: infra/front}, {name: infra/back}]
            hostDevices: [{deviceName: example.com/gpu, count: 1}]
      status: *poolStatus
    related:
      apiVersion: *api
      kind: HostedCluster
      metadata: *shop
      spec:
        {infraID: shop-x7k2p, release: *clusterRelease, pullSecret: *pullSecret, networking: *networking, services: *services,
         platform: {type: KubeVirt, kubevirt: {}}}
      status: *clusterStatus

  - name: in-place-agent-pool
    object:
      apiVersion: *api
      kind: NodePool
      metadata: *pool
      spec:
        clusterName: shop
        replicas: 6
        release: *poolRelease
        management: {upgradeType: InPlace}
        config: [{name: kubelet}]
        platform:
          type: Agent
          agent: {agentLabelSelector: {matchLabels: {rack: r7}}}
      status: *poolStatus
    related:
      apiVersion: *api
      kind: HostedCluster
      metadata: *shop
      spec:
        {infraID: shop-x7k2p, release: *clusterRelease, pullSecret: *pullSecret, networking: *networking, services: *services,
         platform: {type: Agent, agent: {agentNamespace: hosts}}}
      status: *clusterStatus

  - name: openstack-pool
    object:
      apiVersion: *api
      kind: NodePool
      metadata: *pool
      spec:
        clusterName: shop
        replicas: 6
        release: *poolRelease
        management: *replace
        platform:
          type: OpenStack
          openstack: {flavor: m1.large, imageName: rhcos-4, availabilityZone: hall-1, additionalPorts: [{description: storage}]}
      status: *poolStatus
    related:
      apiVersion: *api
      kind: HostedCluster
      metadata: *shop
      spec:
        {infraID: shop-x7k2p, release: *clusterRelease, pullSecret: *pullSecret, networking: *networking, services: *services,
         platform: {type: OpenStack, openstack: {}}}
      status: *clusterStatus

  - name: powervs-pool
    object:
      apiVersion: *api
      kind: NodePool
      metadata: *pool
      spec:
        clusterName: shop
        arch: ppc64le
        replicas: 6
        release: *poolRelease
        management: *replace
        platform:
          type: PowerVS
          powervs: {memoryGiB: 64, processors: "2", systemType: e980}
      status: *poolStatus
    related:
      apiVersion: *api
      kind: HostedCluster
      metadata: *shop
      spec:
        {infraID: shop-x7k2p, release: *clusterRelease, pullSecret: *pullSecret, networking: *networking, services: *services,
         platform: {type: PowerVS, powervs: {region: syd, serviceInstanceID: shop, subnet: {id: nodes}}}}
      status: *clusterStatus
