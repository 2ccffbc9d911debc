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

# The member is a NodePool. Without one, a condition on it reads the cluster.
facts:
  isMember: {path: .metadata.name, set: true}
  noMachines: {code: has-no-machines, of: member}
  inPlace: {code: is-in-place, of: member}
  onDelete: {code: is-on-delete, of: member}
  paused: {code: is-pool-paused, of: member}
  clusterPaused: {code: is-held-by-cluster, of: member}
  hasTlsProfile: {code: has-tls-profile, of: member}
  mayHaveTlsProfile: {code: may-have-tls-profile, of: member}
  proxiesApi: {code: proxies-api}
  hasProxy:
    any:
      - {path: spec.configuration.proxy.httpProxy, form: [text], set: true}
      - {path: spec.configuration.proxy.httpsProxy, form: [text], set: true}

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
        text: this reaches every NodePool of the cluster, and InPlace ones keep their machines; the nodepools lookup lists them with their sizes
    inputs: &inputs
      - path:
          - spec.pullSecret.name
          - spec.additionalTrustBundle.name
          - spec.configuration.proxy
          - spec.configuration.image
          - spec.imageContentSources
        effect: config
      - {path: spec.configuration.apiServer.tlsSecurityProfile, when: hasTlsProfile, form: [], effect: config}
      - path: spec.configuration.apiServer.tlsSecurityProfile
        when: mayHaveTlsProfile
        form: []
        effect: config
        certainty: may
      - {path: spec.sshKey.name, form: [text, as: true], effect: config}
      - {path: spec.sshKey.name, effect: config, certainty: may, advise: other-ssh-secret}
      - path:
          - spec.release.image
          - spec.controlPlaneRelease.image
          - metadata.annotations["hypershift.openshift.io/control-plane-operator-image"]
        when: proxiesApi
        effect: config
        certainty: likely
        print: true
        note: the nodes reach the API server through the proxy, so their configuration holds the control plane operator's image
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
        when: {path: spec.platform.type, is: [AWS]}
        form: [keep: ["true"]]
        effect: template
      - path: spec.platform.azure.containerRegistry.credentials.managedIdentity.resourceID
        when: {path: spec.platform.type, is: [Azure]}
        effect: template
      - path: metadata.annotations["hypershift.openshift.io/kubevirt-vm-jsonpatch"]
        when: {path: spec.platform.type, is: [KubeVirt]}
        effect: template
      - path: [spec.platform.powervs.serviceInstanceID, spec.platform.powervs.subnet]
        when: {path: spec.platform.type, is: [PowerVS]}
        effect: template
      - path: spec.platform.aws.resourceTags
        effect: tags
        note: the running machines of an InPlace pool keep their tags

members:
  - count: [code: node-count]
    holds:
      - {when: paused, text: until the NodePool's pause ends}
      - {when: onDelete, text: until you delete each machine (OnDelete)}
      - {when: clusterPaused, text: until the HostedCluster's pause ends}
    notes:
      - {effect: in-place, text: each node is drained and rebooted on its machine}
    inputs: *inputs
