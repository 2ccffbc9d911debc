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
  returnsToRunning: {code: returns-to-running, of: old}
  mayKeepRelease: {any: [returnsToRunning, {code: is-below-running, of: old}]}
  usesFailureDomain: {not: {any: [noMachines, inPlace]}}
  aws: {path: spec.platform.type, is: [AWS]}
  ibmCloud: {path: spec.platform.type, is: [IBMCloud]}
  kubevirt: {path: spec.platform.type, is: [KubeVirt]}
  # Which builder runs. For a manifest without a type, any could.
  onAgent: {path: spec.platform.type, is: [Agent, null]}
  onAws: {path: spec.platform.type, is: [AWS, null]}
  onAzure: {path: spec.platform.type, is: [Azure, null]}
  onGcp: {path: spec.platform.type, is: [GCP, null]}
  onKubevirt: {path: spec.platform.type, is: [KubeVirt, null]}
  onOpenstack: {path: spec.platform.type, is: [OpenStack, null]}
  onPowervs: {path: spec.platform.type, is: [PowerVS, null]}
  selectsAnyAgent:
    all:
      - {of: old, path: spec.platform.agent.agentLabelSelector, form: [label-selector], set: false}
      - {of: new, path: spec.platform.agent.agentLabelSelector, form: [label-selector], set: false}
  hasAmi: {path: spec.platform.aws.ami, form: [text], set: true}

effects:
  # Part of the nodes' configuration.
  config:
    - {when: noMachines, effect: new-only}
    - {when: ibmCloud, effect: new-only, forecastOnly: true}
    - {when: inPlace, effect: in-place}
    - {effect: replace}
  # The same, but HyperShift compares a release with the version that the nodes run.
  release:
    - {when: noMachines, effect: new-only}
    - {when: ibmCloud, effect: new-only, forecastOnly: true}
    - {when: {all: [inPlace, mayKeepRelease]}, effect: in-place, certainty: may, forecastOnly: true}
    - {when: inPlace, effect: in-place}
    - {when: mayKeepRelease, effect: replace, certainty: may, forecastOnly: true}
    - {effect: replace}
  # Leaving UPI has HyperShift look for machines, with whatever changed meanwhile.
  handover:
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
    size:
      exact: [spec.replicas]
      # With neither, the pool scales to 0.
      max: [{path: spec.autoScaling.max, default: 0}]
      min: [spec.autoScaling.min]
      current: [status.replicas]
    holds:
      - {when: paused, text: until the NodePool's pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
    notes:
      - {effect: in-place, text: each node is drained and rebooted on its machine}
      - effect: replace
        when: {not: {path: spec.nodeDrainTimeout, is: [null, 0s]}}
        text: nodeDrainTimeout is set, so when it ends the remaining pods go in spite of PodDisruptionBudgets
      - effect: new-only
        when: {any: [noMachines, ibmCloud]}
        text: HyperShift manages no machines on this platform; replace the nodes yourself
      - effect: replace
        when: returnsToRunning
        text: &returns the pool still runs this version, so the release changes only the nodes that an unfinished rollout has reached
      - {effect: in-place, when: returnsToRunning, text: *returns}
    inputs:
      - {path: spec.release.image, weigh: other-release, effect: release, print: true}
      # HyperShift hashes the documents, so a ConfigMap that takes another's place could be its copy.
      - {path: spec.config, form: [by-name], weigh: swap-is-likely, effect: config}
      - {path: spec.config, since: 2, when: {code: names-same-configs, of: new}, form: [repeated-names], effect: config}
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
      - {path: spec.platform.ibmcloud.providerType, form: [keep: [UPI]], effect: handover, certainty: may}
      - path: spec.nodeLabels
        form: [labels]
        effect: new-only
        note: &joining labels and taints are set only when a node joins; set them on the running nodes yourself
      - {path: spec.taints, effect: new-only, note: *joining}

      # HyperShift hashes what the builder of the pool's platform makes of these, so the forecast
      # follows that builder, and passes over the blocks of other platforms. The rows with `blanks`
      # are for fields in which an empty value differs from none.

      # AWS
      - {path: spec.platform.aws.ami, forecastIf: onAws, weigh: unless-default, effect: template, print: true}
      - {path: spec.platform.aws.instanceType, forecastIf: onAws, effect: template, print: true}
      - {path: spec.platform.aws.placement, forecastIf: onAws, forecastForm: [aws-placement], effect: template}
      - {path: spec.platform.aws.rootVolume, forecastIf: onAws, forecastForm: [aws-root-volume], effect: template}
      - {path: [spec.platform.aws.securityGroups, spec.platform.aws.subnet], forecastIf: onAws, effect: template}
      - path: spec.platform.aws.imageType
        when: {not: hasAmi}
        form: [text, drop: [Linux]]
        forecastIf: onAws
        effect: template
        print: true
      - {path: spec.platform.aws.instanceProfile, forecastIf: onAws, weigh: unless-default-profile, effect: template}
      - path: metadata.annotations["hypershift.openshift.io/ec2-instance-metadata-http-tokens"]
        when: aws
        form: [keep: [required]]
        effect: template
      # Tags are applied to running machines, except to those of an InPlace pool.
      - path: spec.platform.aws.resourceTags
        when: {all: [aws, inPlace]}
        effect: new-only
        certainty: likely
        note: the running machines of an InPlace pool keep their tags
      - path: spec.platform.aws.resourceTags
        since: 2
        when: {all: [aws, {not: inPlace}]}
        form: [aws-own-tags, items: [only: [key, value]], set, pruned]
        effect: replace
        certainty: may
        gated: false
        note: an operator up to v0.1.63, or of release 4.19 or older, replaces the nodes for new tags; later ones tag the running machines
      - path: [spec.platform.aws.placement.capacityReservation.id, spec.platform.aws.subnet]
        since: 2
        when: aws
        form: [blanks]
        effect: template
      - path: spec.platform.aws.securityGroups
        since: 2
        when: {all: [aws, {not: {changed: spec.platform.aws.securityGroups}}]}
        form: [blanks]
        effect: template

      # Agent
      - {path: spec.platform.agent.agentLabelSelector, form: [label-selector], forecastIf: onAgent, effect: template}
      - path: spec.platform.agent.agentLabelSelector
        since: 2
        when: {all: [onAgent, selectsAnyAgent]}
        form: [as: true]
        effect: template
        note: an empty selector and none give different machine templates; write it as before to avoid this

      # Azure
      - path: [spec.platform.azure.availabilityZone, spec.platform.azure.vmSize]
        forecastIf: onAzure
        effect: template
        print: true
      - {path: spec.platform.azure.diagnostics, forecastIf: onAzure, forecastForm: [azure-diagnostics], effect: template}
      - {path: spec.platform.azure.encryptionAtHost, forecastIf: onAzure, effect: template}
      - {path: spec.platform.azure.osDisk, forecastIf: onAzure, forecastForm: [azure-os-disk], effect: template}
      - path: spec.platform.azure.image
        form: [azure-image]
        forecastIf: onAzure
        forecastForm: [azure-default-image]
        weigh: unless-filled-in
        effect: template

      # GCP
      - {path: spec.platform.gcp.image, forecastIf: onGcp, weigh: unless-default, effect: template, print: true}
      - {path: spec.platform.gcp.machineType, forecastIf: onGcp, effect: template, print: true}
      - {path: spec.platform.gcp.bootDisk, forecastIf: onGcp, forecastForm: [gcp-boot-disk], effect: template}
      - {path: spec.platform.gcp.networkTags, forecastIf: onGcp, effect: template}
      - path: spec.platform.gcp.onHostMaintenance
        forecastIf: {all: [onGcp, {code: changes-gcp-maintenance, of: new}]}
        effect: template
      - {path: spec.platform.gcp.provisioningModel, forecastIf: onGcp, effect: template}
      - {path: spec.platform.gcp.serviceAccount, forecastIf: onGcp, forecastForm: [gcp-service-account], effect: template}
      - {path: spec.platform.gcp.zone, when: usesFailureDomain, forecastIf: onGcp, effect: template, print: true}
      - {path: spec.platform.gcp.subnet, forecastIf: onGcp, weigh: unless-default, effect: template}
      - {path: spec.platform.gcp.serviceAccount, since: 2, when: onGcp, form: [blanks, as: true], effect: template, certainty: likely}
      - path: spec.platform.gcp.resourceLabels
        since: 2
        when: onGcp
        form: [set, pruned]
        effect: new-only
        note: the running machines keep their labels

      # KubeVirt
      - {path: spec.platform.kubevirt.additionalNetworks, forecastIf: onKubevirt, effect: template}
      - {path: spec.platform.kubevirt.hostDevices, forecastIf: onKubevirt, forecastForm: [kubevirt-devices], effect: template}
      - {path: spec.platform.kubevirt.networkInterfaceMultiqueue, forecastIf: onKubevirt, effect: template}
      - {path: spec.platform.kubevirt.attachDefaultNetwork, form: [drop: [true]], forecastIf: onKubevirt, effect: template}
      - path: spec.platform.kubevirt.compute
        form: [kubevirt-quantities, pruned]
        forecastIf: onKubevirt
        forecastForm: [kubevirt-compute]
        effect: template
      - path: spec.platform.kubevirt.rootVolume
        form: [kubevirt-quantities, pruned]
        forecastIf: onKubevirt
        forecastForm: [kubevirt-root-volume]
        weigh: unless-release-image
        effect: template
      - {path: spec.platform.kubevirt.nodeSelector, form: [labels], forecastIf: onKubevirt, effect: template}
      - path: metadata.annotations["hypershift.openshift.io/kubevirt-vm-jsonpatch"]
        when: kubevirt
        weigh: other-patch
        effect: template
      - path: metadata.annotations["hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints"]
        when: kubevirt
        form: [as: true]
        effect: template
      - path:
          - spec.platform.kubevirt.rootVolume.diskImage.containerDiskImage
          - spec.platform.kubevirt.rootVolume.persistent.storageClass
        since: 2
        when: kubevirt
        form: [blanks]
        effect: template

      # OpenStack
      - path: [spec.platform.openstack.flavor, spec.platform.openstack.imageName]
        forecastIf: onOpenstack
        effect: template
        print: true
      - path: spec.platform.openstack.additionalPorts
        forecastIf: onOpenstack
        forecastForm: [items: [openstack-port]]
        effect: template
        certainty: likely
        note: additional ports count unless the HostedCluster has subnets of its own
      - path: spec.platform.openstack.availabilityZone
        when: usesFailureDomain
        forecastIf: onOpenstack
        effect: template
        print: true
      - path: spec.platform.openstack.additionalPorts
        since: 2
        when: onOpenstack
        form: [blank-networks]
        effect: template
        certainty: likely

      # PowerVS
      - {path: spec.platform.powervs.systemType, forecastIf: onPowervs, effect: template, print: true}
      - {path: [spec.platform.powervs.image, spec.platform.powervs.memoryGiB], forecastIf: onPowervs, effect: template}
      - {path: spec.platform.powervs.processorType, forecastIf: onPowervs, forecastForm: [drop: [shared]], effect: template}
      - {path: spec.platform.powervs.processors, forecastIf: onPowervs, effect: template}
      - {path: spec.platform.powervs.image, since: 2, when: onPowervs, form: [blanks], effect: template}
