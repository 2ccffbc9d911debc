group: hypershift.openshift.io
kind: NodePool
plural: nodepools
versions: [v1beta1]
anyVersion: true
rollingAnnotations: [hypershift.openshift.io/]

finalizers:
  - name: hypershift.openshift.io/finalizer
    leak: a deletion leaves the machines, their templates and the token Secrets behind

shape:
  spec.autoScaling.max: integer
  spec.clusterName: string
  spec.config[].name: string
  spec.management.replace: map
  spec.management.upgradeType: string
  spec.nodeLabels: string-map
  spec.pausedUntil: string
  spec.platform.type: string
  spec.release.image: string
  spec.replicas: integer
  spec.tuningConfig[].name: string
  status: any

facts:
  noMachines: {code: has-no-machines}
  inPlace: {code: is-in-place}
  onDelete: {code: is-on-delete}
  paused: {code: is-pool-paused}
  aws: {path: spec.platform.type, is: [AWS]}
  kubevirt: {path: spec.platform.type, is: [KubeVirt]}
  hasAmi: {path: spec.platform.aws.ami, form: [text], set: true}

effects:
  # Part of the nodes' configuration.
  config:
    - {when: noMachines, effect: new-only}
    - {when: inPlace, effect: in-place}
    - {effect: replace}
  # Part of the machine template.
  template:
    - {when: noMachines, effect: new-only}
    - when: inPlace
      effect: new-only
      note: an InPlace pool never replaces a machine, so only later ones get this; make a new NodePool to change them all
    - {effect: replace}

pools:
  - name: nodes
    count: [code: node-count]
    holds:
      - {when: paused, text: until the NodePool's pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
    notes:
      - {effect: in-place, text: each node is drained and rebooted on its machine}
      - effect: new-only
        when: noMachines
        text: HyperShift manages no machines on this platform; replace the nodes yourself
    inputs:
      - {path: spec.release.image, weigh: other-release, effect: config, print: true}
      # HyperShift hashes the documents, so a ConfigMap that takes another's place could be its copy.
      - {path: spec.config, form: [by-name], weigh: swap-is-likely, effect: config}
      - path: spec.tuningConfig
        form: [by-name]
        effect: config
        certainty: may
        note: "tuning rolls the pool if it yields a machine config: a PerformanceProfile or kernel arguments do, sysctls alone do not"
      - {path: spec.osImageStream.name, weigh: unless-default, effect: config, print: true}
      - path: metadata.annotations["hypershift.openshift.io/haproxy-image"]
        form: [trimmed, pruned]
        effect: config
        certainty: likely
        print: true
      - path: metadata.annotations["hypershift.openshift.io/canonical-data-plane-images"]
        form: [keep: ["true"]]
        effect: config
        certainty: may
      # Leaving UPI hands the machines to HyperShift, with whatever changed meanwhile.
      - {path: spec.platform.ibmcloud.providerType, form: [keep: [UPI]], effect: config, certainty: may}
      - path: spec.nodeLabels
        form: [labels]
        effect: new-only
        note: &joining labels and taints are set only when a node joins; set them on the running nodes yourself
      - {path: spec.taints, effect: new-only, note: *joining}

      # Machine types, images and zones.
      - path:
          - spec.platform.aws.ami
          - spec.platform.aws.instanceType
          - spec.platform.azure.availabilityZone
          - spec.platform.azure.vmSize
          - spec.platform.gcp.image
          - spec.platform.gcp.machineType
          - spec.platform.openstack.flavor
          - spec.platform.openstack.imageName
          - spec.platform.powervs.systemType
        effect: template
        print: true
      - path:
          - spec.platform.aws.placement
          - spec.platform.aws.rootVolume
          - spec.platform.aws.securityGroups
          - spec.platform.aws.subnet
          - spec.platform.azure.diagnostics
          - spec.platform.azure.encryptionAtHost
          - spec.platform.azure.osDisk
          - spec.platform.gcp.bootDisk
          - spec.platform.gcp.networkTags
          - spec.platform.gcp.onHostMaintenance
          - spec.platform.gcp.provisioningModel
          - spec.platform.gcp.serviceAccount
          - spec.platform.kubevirt.additionalNetworks
          - spec.platform.kubevirt.hostDevices
          - spec.platform.kubevirt.networkInterfaceMultiqueue
          - spec.platform.openstack.additionalPorts
          - spec.platform.powervs.image
          - spec.platform.powervs.memoryGiB
          - spec.platform.powervs.processorType
          - spec.platform.powervs.processors
        effect: template
      # Failure domains, which only the replacing strategies use.
      - path: [spec.platform.gcp.zone, spec.platform.openstack.availabilityZone]
        when: {not: {any: [noMachines, inPlace]}}
        effect: template
        print: true
      - {path: spec.platform.agent.agentLabelSelector, form: [label-selector], effect: template}
      - path: spec.platform.aws.imageType
        when: {not: hasAmi}
        form: [text, drop: [Linux]]
        effect: template
        print: true
      - {path: spec.platform.aws.instanceProfile, weigh: unless-default-profile, effect: template}
      - path: metadata.annotations["hypershift.openshift.io/ec2-instance-metadata-http-tokens"]
        when: aws
        form: [keep: [required]]
        effect: template
      # Tags are applied to running machines, except to those of an InPlace pool.
      - path: spec.platform.aws.resourceTags
        when: inPlace
        effect: new-only
        certainty: likely
        note: the running machines of an InPlace pool keep their tags
      - {path: spec.platform.azure.image, form: [azure-image], weigh: unless-filled-in, effect: template}
      - {path: spec.platform.gcp.subnet, weigh: unless-default, effect: template}
      - {path: spec.platform.kubevirt.attachDefaultNetwork, form: [drop: [true]], effect: template}
      - path: [spec.platform.kubevirt.compute, spec.platform.kubevirt.rootVolume]
        form: [kubevirt-quantities, pruned]
        effect: template
      - {path: spec.platform.kubevirt.nodeSelector, form: [labels], effect: template}
      - path: metadata.annotations["hypershift.openshift.io/kubevirt-vm-jsonpatch"]
        when: kubevirt
        effect: template
      - path: metadata.annotations["hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints"]
        when: kubevirt
        form: [as: true]
        effect: template
