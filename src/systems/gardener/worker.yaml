# gardenlet makes a Worker from a Shoot, and has already resolved what its pools inherit.
group: extensions.gardener.cloud
kind: Worker
plural: workers
versions: [v1alpha1]
anyVersion: true
# A denial would stall gardenlet's reconcile.
gated: false

finalizers:
  - name: extensions.gardener.cloud/worker
    leak: a deletion leaves the MachineDeployments and their machines behind

shape:
  spec.pools[].dataVolumes[].size: string
  spec.pools[].dataVolumes[].type: string
  spec.pools[].kubeletConfig.cpuManagerPolicy: string
  spec.pools[].kubeletConfig.evictionHard: string-map
  spec.pools[].kubeletConfig.kubeReserved: map
  spec.pools[].kubernetesVersion: string
  spec.pools[].machineImage.name: string
  spec.pools[].machineImage.version: string
  spec.pools[].machineType: string
  spec.pools[].nodeAgentSecretName: string
  spec.pools[].updateStrategy: string
  spec.pools[].volume.size: string
  spec.pools[].volume.type: string

facts:
  inPlace: {path: .updateStrategy, is: [AutoInPlaceUpdate, ManualInPlaceUpdate]}
  autoInPlace: {path: .updateStrategy, is: [AutoInPlaceUpdate]}
  manualInPlace: {path: .updateStrategy, is: [ManualInPlaceUpdate]}
  surges:
    any:
      - {path: .maxSurge, above: 0}
      - {path: .maxSurge, form: [text, drop: ["0", 0%]], set: true}
  aws: {path: spec.type, is: [aws]}
  azure: {path: spec.type, is: [azure]}
  gcp: {path: spec.type, is: [gcp]}
  local: {path: spec.type, is: [local]}
  knownProvider: {path: spec.type, is: [aws, azure, gcp, local, openstack]}
  keyed: {path: .nodeAgentSecretName, set: true}

effects:
  # Either strategy applies it.
  update:
    - {when: inPlace, effect: in-place}
    - {effect: replace}
  # It takes a new machine, which an in-place pool never gets.
  machine:
    - {when: inPlace, effect: new-only}
    - {effect: replace}
  provider-decides:
    - when: inPlace
      effect: new-only
      certainty: may
      note: &unseen the provider extension decides whether this rolls the pool, and its version is not visible here
    - {effect: replace, certainty: may, note: *unseen}
  # A rolling pool's hash has the node agent's key in place of the values that make it. The
  # older recipe, which has no key, hashes them all but kubelet's.
  update-unless-keyed:
    - {when: inPlace, effect: in-place}
    - {when: keyed, effect: new-only, certainty: likely}
    - {effect: replace}
  machine-unless-keyed:
    - {when: inPlace, effect: new-only}
    - {when: keyed, effect: new-only, certainty: likely}
    - {effect: replace}
  kubelet:
    - {when: inPlace, effect: in-place}
    - {effect: restart, certainty: likely}

pools:
  - each: spec.pools
    count: [.maximum]
    size: {max: [.maximum], min: [.minimum]}
    notes:
      - effect: in-place
        when: manualInPlace
        text: under ManualInPlaceUpdate, each node waits until you label it node.machine.sapcloud.io/selected-for-update=true
      - effect: in-place
        when: {all: [autoInPlace, surges]}
        text: under AutoInPlaceUpdate, as many machines as maxSurge are replaced too; set it to 0 to keep them all
      - effect: replace
        when: {all: [{not: inPlace}, {code: leaves-zone-without-surge, of: member}]}
        text: maxSurge is below the number of zones, so some zones drain a node before its replacement exists; raise it to that number
    inputs:
      - {path: .kubernetesVersion, form: [minor], effect: update-unless-keyed, print: true}
      - {path: .machineImage.version, effect: update-unless-keyed, print: true}
      - path: .kubeletConfig.kubeReserved
        form: [only: [cpu, memory, pid, ephemeralStorage], values: [printed]]
        effect: kubelet
        print: true
        advise: kubelet-advice
      - path: .kubeletConfig.evictionHard
        form:
          - only: [imageFSAvailable, imageFSInodesFree, memoryAvailable, nodeFSAvailable, nodeFSInodesFree]
          - values: [text]
        effect: kubelet
        print: true
        advise: kubelet-advice
      # Gardener tells an empty value from an absent one, hence `form: []`.
      - {path: .kubeletConfig.cpuManagerPolicy, form: [], effect: kubelet, print: true, advise: kubelet-advice}
      - {path: [.machineType, .machineImage.name], effect: machine-unless-keyed, print: true}
      - {path: .volume.size, effect: machine-unless-keyed, print: true, advise: respelled-amount}
      - {path: .volume.type, form: [], effect: machine-unless-keyed, print: true}
      - {path: .nodeAgentSecretName, effect: update, print: true}

      # What the provider extensions add to the hash. Their lists change between releases, which
      # admission cannot see, so only the items that have been stable are certain.
      - {path: .volume.encrypted, when: aws, effect: machine, print: true}
      - {path: .volume.encrypted, when: {not: knownProvider}, effect: provider-decides, print: true}
      - path: .dataVolumes
        when: aws
        form: [items: [only: [encrypted, size, type]], pruned]
        effect: machine
        print: true
      - path: .dataVolumes
        when: azure
        form: [items: [only: [size, type]], pruned]
        effect: machine
        print: true
      - path: .dataVolumes
        when: gcp
        form: [items: [only: [name, size, type]], by-name]
        effect: machine
        print: true
      - path: .dataVolumes
        when: {any: [aws, azure, gcp]}
        form: [items: [without: [size, type]], by-name]
        effect: provider-decides
      - {path: .dataVolumes, when: {not: {any: [aws, azure, gcp, local]}}, effect: provider-decides}
      - {path: .providerConfig, when: {not: local}, form: [], effect: provider-decides}
      - {path: spec.infrastructureProviderStatus.identity.id, since: 2, when: {all: [azure, {not: inPlace}]}, effect: replace}
      - name: spec.infrastructureProviderStatus.networks.layout
        code: worker-zonal-subnets
        since: 2
        when: {all: [azure, {not: inPlace}, {changed: spec.infrastructureProviderStatus.networks.layout}]}
        weigh: newly-set
        effect: replace
        certainty: likely
        note: a subnet for each zone replaces the nodes in all zones but the one that keeps the old subnet, and cannot be undone

      # These reach running nodes without a drain.
      - {path: .kubernetesVersion, effect: restart, print: true}
      - path: .kubeletConfig
        form: [without: [cpuManagerPolicy, evictionHard, kubeReserved], pruned]
        effect: restart
        certainty: likely

      # Gardener refuses a switch between rolling and in-place, which would change every key.
      - path: .updateStrategy
        form: [keep: [AutoInPlaceUpdate, ManualInPlaceUpdate], as: in-place]
        effect: replace
        print: true
      - path: .zones
        effect: remove
        certainty: may
        note: the node count is spread over the zones anew, so old zones can lose nodes; raise minimum and maximum to keep them
