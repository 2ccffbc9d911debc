group: hypershift.openshift.io
kind: HostedCluster
plural: hostedclusters
versions: [v1beta1]
anyVersion: true
rollingAnnotations: [hypershift.openshift.io/]

# Not openshift.io/destroy-cluster: a person's CLI removes that one.
finalizers:
  - name: hypershift.openshift.io/finalizer
    leak: a deletion leaves the control plane, its etcd and the cloud resources behind
  - name: hypershift.io/aws-oidc-discovery
    leak: &oidc a deletion leaves the OIDC documents in their bucket
  - name: hypershift.io/gcp-oidc-discovery
    leak: *oidc
  - name: hypershift.openshift.io/dedicated-request-serving-scheduler
    leak: a deletion does not release the cluster's dedicated nodes

shape:
  spec.additionalTrustBundle.name: string
  spec.configuration.image: map
  spec.configuration.proxy: map
  spec.pausedUntil: string
  spec.platform.type: string
  spec.pullSecret.name: string
  spec.release.image: string
  spec.sshKey.name: string

# The member is a NodePool, or stands for AutoNode's Karpenter nodes. Without one, a condition on it reads the cluster.
facts:
  isMember: {path: .metadata.name, set: true}
  noMachines: {code: has-no-machines, of: member}
  inPlace: {code: is-in-place, of: member}
  onDelete: {code: is-on-delete, of: member}
  paused: {code: is-pool-paused, of: member}
  clusterPaused: {code: is-held-by-cluster, of: member}
  hasTlsProfile: {code: has-tls-profile, of: member}
  mayHaveTlsProfile: {code: may-have-tls-profile, of: member}
  karpenter: {code: is-karpenter, of: member}
  reachesKarpenter: {any: [karpenter, {all: [{not: isMember}, {code: has-auto-node, of: old}]}]}
  hasAmi: {path: .spec.platform.aws.ami, form: [text], set: true}
  aws: {path: spec.platform.type, is: [AWS]}
  ibmCloud: {path: spec.platform.type, is: [IBMCloud]}
  renamesTrustBundle:
    all:
      - {of: old, path: spec.additionalTrustBundle.name, form: [text], set: true}
      - {of: new, path: spec.additionalTrustBundle.name, form: [text], set: true}
  proxiesApi: {code: proxies-api}
  # The annotation wins over controlPlaneRelease, which wins over the release.
  changesOperatorImage: {code: changes-operator-image, of: new}
  pinsOperatorImage: {path: 'metadata.annotations["hypershift.openshift.io/control-plane-operator-image"]', form: [text], set: true}
  pinsControlPlane: {path: spec.controlPlaneRelease.image, form: [text], set: true}
  hasProxy:
    any:
      - {path: spec.configuration.proxy.httpProxy, form: [text], set: true}
      - {path: spec.configuration.proxy.httpsProxy, form: [text], set: true}

effects:
  # Part of the nodes' configuration.
  config:
    - &unmanaged {when: noMachines, effect: new-only}
    - &ibmCloud {when: ibmCloud, effect: new-only, forecastOnly: true}
    - &inPlace {when: inPlace, effect: in-place}
    - {effect: replace}
  # The same, but Karpenter's nodes know only the control plane's copy, whose name is fixed.
  pull-secret:
    - {when: karpenter, effect: new-only, forecastOnly: true, note: &copy "Karpenter's nodes use a copy with a fixed name, so a new name rolls none of them"}
    - *unmanaged
    - *ibmCloud
    - *inPlace
    - {effect: replace}
  trust-bundle:
    - {when: {all: [karpenter, renamesTrustBundle]}, effect: new-only, forecastOnly: true, note: *copy}
    - *unmanaged
    - *ibmCloud
    - *inPlace
    - {effect: replace}
  # Part of the machine template.
  template:
    - {when: noMachines, effect: new-only}
    - when: inPlace
      effect: new-only
      note: an InPlace pool never replaces a machine, so only later ones get this; make a new NodePool to change them all
    - {effect: replace}
  # Tags are applied to running machines, except to those of an InPlace pool.
  tags:
    - {when: {not: isMember}, effect: new-only, certainty: may}
    - {when: inPlace, effect: new-only, certainty: likely}

# All nodes as one pool, for the hash, the token, and a forecast without lookups.
pools:
  - name: nodes
    holds:
      - {when: clusterPaused, text: until the HostedCluster's pause ends}
    notes:
      - effect: replace
        when: {not: {all: [reachesKarpenter, {changed: spec.release.image}]}}
        text: this reaches every NodePool of the cluster, and InPlace ones keep their machines; the nodepools lookup lists them with their sizes
    inputs: &inputs
      - {path: spec.pullSecret.name, effect: pull-secret}
      - {path: spec.additionalTrustBundle.name, effect: trust-bundle}
      - {path: [spec.configuration.proxy, spec.configuration.image, spec.imageContentSources], effect: config}
      - {path: spec.configuration.apiServer.tlsSecurityProfile, when: hasTlsProfile, form: [], effect: config}
      - path: spec.configuration.apiServer.tlsSecurityProfile
        when: mayHaveTlsProfile
        form: []
        effect: config
        certainty: may
      - {path: spec.sshKey.name, form: [text, as: true], effect: config}
      - {path: spec.sshKey.name, effect: config, certainty: may, advise: other-ssh-secret}
      - path: spec.release.image
        when: proxiesApi
        forecastIf: {all: [changesOperatorImage, {not: {any: [pinsOperatorImage, pinsControlPlane]}}]}
        effect: config
        certainty: likely
        print: true
        note: &proxied the nodes reach the API server through the proxy, so their configuration holds the control plane operator's image
      - path: spec.controlPlaneRelease.image
        when: proxiesApi
        forecastIf: {all: [changesOperatorImage, {not: pinsOperatorImage}]}
        effect: config
        certainty: likely
        print: true
        note: *proxied
      - path: metadata.annotations["hypershift.openshift.io/control-plane-operator-image"]
        when: proxiesApi
        effect: config
        certainty: likely
        print: true
        note: *proxied
      - path: spec.release.image
        since: 2
        when: reachesKarpenter
        effect: replace
        certainty: likely
        print: true
        note: AutoNode's Karpenter nodes follow the cluster's release, unless their node class pins a version
      - path: spec.platform.aws.endpointAccess
        form: [text, drop: [Public], as: private]
        effect: config
        print: true
      - {path: spec.platform.azure.topology, effect: config, certainty: may, print: true}
      - {path: spec.fips, form: [keep: [true, "true"]], effect: config}
      - path: [spec.networking.apiServer.port, spec.networking.apiServer.advertiseAddress]
        weigh: unless-default
        effect: config
      - {path: spec.networking.machineNetwork, when: hasProxy, effect: config}
      - path: metadata.annotations["hypershift.openshift.io/aws-machine-public-ips"]
        when: aws
        form: [keep: ["true"]]
        forecastIf: {not: karpenter}
        effect: template
      - path: spec.platform.aws.region
        since: 2
        when: {all: [aws, {not: hasAmi}]}
        effect: template
        certainty: likely
        print: true
        note: the region picks the boot image of each pool that names no ami
      # The region is in the list of hosts that nodes reach without the proxy.
      - {path: spec.platform.aws.region, since: 2, when: {all: [aws, hasProxy]}, effect: config, print: true}
      - path: spec.platform.gcp.resourceLabels
        since: 2
        when: {path: spec.platform.type, is: [GCP]}
        form: [set, pruned]
        effect: new-only
        note: the running machines keep their labels
      - path: spec.platform.openstack.subnets
        since: 2
        when:
          all:
            - {path: spec.platform.type, is: [OpenStack]}
            - any: [{not: isMember}, {path: .spec.platform.openstack.additionalPorts, form: [pruned], set: true}]
        form: [pruned, as: true]
        effect: template
        certainty: may
        note: a pool's additionalPorts count only while the cluster has no subnets
      - path: spec.platform.azure.containerRegistry.credentials.managedIdentity.resourceID
        when: {path: spec.platform.type, is: [Azure]}
        effect: template
      - path: metadata.annotations["hypershift.openshift.io/kubevirt-vm-jsonpatch"]
        when: {path: spec.platform.type, is: [KubeVirt]}
        weigh: other-patch
        effect: template
      - path: [spec.platform.powervs.serviceInstanceID, spec.platform.powervs.subnet]
        when: {path: spec.platform.type, is: [PowerVS]}
        effect: template
      - path: spec.platform.aws.resourceTags
        when: aws
        effect: tags
        note: the running machines of an InPlace pool keep their tags
      - path: spec.platform.aws.resourceTags
        since: 2
        when: {all: [aws, {not: {any: [inPlace, reachesKarpenter]}}]}
        form: &tags [aws-own-tags, items: [only: [key, value]], set, pruned]
        effect: replace
        certainty: may
        gated: false
        note: an operator up to v0.1.63, or of release 4.19 or older, replaces the nodes for new tags; later ones tag the running machines
      - path: spec.platform.aws.resourceTags
        since: 2
        when: reachesKarpenter
        form: *tags
        effect: replace
        certainty: likely
        note: Karpenter replaces AutoNode's nodes for new tags

members:
  - count: [code: node-count]
    holds:
      - {when: paused, text: until the NodePool's pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
      - {when: clusterPaused, text: until the HostedCluster's pause ends}
    notes:
      - {effect: in-place, text: each node is drained and rebooted on its machine}
    inputs: *inputs
