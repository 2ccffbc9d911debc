group: core.gardener.cloud
kind: Shoot
plural: shoots
versions: [v1beta1]
anyVersion: true
rollingAnnotations: [gardener.cloud/operation, maintenance.gardener.cloud/operation]

finalizers:
  - name: gardener
    leak: a deletion leaves the control plane, the machines and the infrastructure behind
  - name: gardener.cloud/reference-protection
    leak: the Secrets and ConfigMaps that this Shoot refers to can keep their finalizer for ever

shape:
  spec.hibernation.enabled: boolean
  spec.kubernetes.kubeProxy.enabled: boolean
  spec.kubernetes.kubelet.cpuManagerPolicy: string
  spec.kubernetes.kubelet.evictionHard: string-map
  spec.kubernetes.kubelet.kubeReserved: map
  spec.kubernetes.version: string
  spec.provider.workers[].cri.name: string
  spec.provider.workers[].dataVolumes[].size: string
  spec.provider.workers[].dataVolumes[].type: string
  spec.provider.workers[].kubernetes.kubelet.cpuManagerPolicy: string
  spec.provider.workers[].kubernetes.kubelet.evictionHard: string-map
  spec.provider.workers[].kubernetes.kubelet.kubeReserved: map
  spec.provider.workers[].kubernetes.version: string
  spec.provider.workers[].machine.image.name: string
  spec.provider.workers[].machine.image.version: string
  spec.provider.workers[].machine.type: string
  spec.provider.workers[].updateStrategy: string
  spec.provider.workers[].volume.size: string
  spec.provider.workers[].volume.type: string
  spec.provider.workers[].zones: string-list
  spec.systemComponents.nodeLocalDNS.enabled: boolean
  status: any

facts:
  inPlace: {path: .updateStrategy, is: [AutoInPlaceUpdate, ManualInPlaceUpdate]}
  autoInPlace: {path: .updateStrategy, is: [AutoInPlaceUpdate]}
  manualInPlace: {path: .updateStrategy, is: [ManualInPlaceUpdate]}
  surges:
    any:
      - {path: .maxSurge, above: 0}
      - {path: .maxSurge, form: [text, drop: ["0", 0%]], set: true}
  aws: {path: spec.provider.type, is: [aws]}
  azure: {path: spec.provider.type, is: [azure]}
  gcp: {path: spec.provider.type, is: [gcp]}
  local: {path: spec.provider.type, is: [local]}
  knownProvider: {path: spec.provider.type, is: [aws, azure, gcp, local, openstack]}
  ipvs:
    all:
      - {path: spec.kubernetes.kubeProxy.enabled, is: [true]}
      - {path: spec.kubernetes.kubeProxy.mode, is: [IPVS]}
  dnsInKey:
    all:
      - {path: spec.systemComponents.nodeLocalDNS.enabled, is: [true]}
      - any: [ipvs, {path: .kubernetes.version, versionBelow: "1.34"}]
  dnsEdited:
    changed: &dns
      - spec.systemComponents.nodeLocalDNS.enabled
      - spec.kubernetes.kubeProxy.mode
      - spec.kubernetes.kubeProxy.enabled
  hibernated:
    any:
      - {of: old, path: spec.hibernation.enabled, is: [true]}
      - {of: new, path: spec.hibernation.enabled, is: [true]}
  ignored: {code: is-ignored, of: new}
  confined: {code: is-confined, of: new}
  maintainsNow: {code: maintains-now}
  updatesImages: {not: {path: spec.maintenance.autoUpdate.machineImageVersion, is: [false]}}
  failed: {code: awaits-retry, of: new}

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
  # Otherwise a pool's version crossed 1.34, and that field is listed anyway.
  if-dns-edited:
    - {when: dnsEdited, effect: replace}

pools:
  - each: spec.provider.workers
    inherit:
      .kubernetes.kubelet: spec.kubernetes.kubelet
      .kubernetes.version: spec.kubernetes.version
    count: [.maximum]
    size: {max: [.maximum], min: [.minimum]}
    holds:
      - {when: hibernated, text: until the Shoot has woken up}
      - {when: ignored, text: while the Shoot is ignored}
      - {when: confined, text: to the maintenance window}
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
      - effect: replace
        when: {path: .machineControllerManager.machineDrainTimeout, set: true}
        text: when machineDrainTimeout ends, the remaining pods go in spite of PodDisruptionBudgets
    inputs:
      - {path: .kubernetes.version, form: [minor], effect: update, print: true}
      - {path: .machine.image.version, effect: update, print: true}
      - path: .kubernetes.kubelet.kubeReserved
        form: [only: [cpu, memory, pid, ephemeralStorage], values: [printed]]
        effect: update
        print: true
        advise: kubelet-advice
      - path: .kubernetes.kubelet.evictionHard
        form:
          - only: [imageFSAvailable, imageFSInodesFree, memoryAvailable, nodeFSAvailable, nodeFSInodesFree]
          - values: [text]
        effect: update
        print: true
        advise: kubelet-advice
      # Gardener tells an empty value from an absent one, hence `form: []`.
      - {path: .kubernetes.kubelet.cpuManagerPolicy, form: [], effect: update, print: true, advise: kubelet-advice}
      - {path: [.machine.type, .machine.image.name], effect: machine, print: true}
      - {path: .volume.size, effect: machine, print: true, advise: respelled-amount}
      - {path: .volume.type, form: [], effect: machine, print: true}
      - {path: .cri.name, effect: machine, print: true}
      - name: node-local-dns
        fact: dnsInKey
        shownAt: *dns
        when: {not: inPlace}
        effect: if-dns-edited
        hashed: true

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
      - path: spec.provider.infrastructureConfig.identity
        when: {all: [azure, {not: inPlace}]}
        form: [pruned, digest]
        # Only the identity's id is hashed.
        forecastIf:
          changed:
            - spec.provider.infrastructureConfig.identity.name
            - spec.provider.infrastructureConfig.identity.resourceGroup
        effect: replace
        certainty: may
      - name: spec.provider.infrastructureConfig.networks.zones
        code: shoot-zonal-subnets
        since: 2
        when: {all: [azure, {not: inPlace}]}
        weigh: newly-set
        effect: replace
        certainty: likely
        note: a subnet for each zone replaces the nodes in all zones but the one that keeps the old subnet, and cannot be undone

      # These reach running nodes without a drain.
      - {path: .kubernetes.version, effect: restart, print: true}
      - path: .kubernetes.kubelet
        form: [without: [cpuManagerPolicy, evictionHard, kubeReserved], pruned]
        effect: restart
        certainty: likely
      - {path: [.caBundle, .sysctls, .machine.image.providerConfig], effect: restart, certainty: likely}

      # gardenlet acts on these later, through the status, so the keys are still equal at admission.
      - name: metadata.annotations["gardener.cloud/operation"]
        code: operations-now
        weigh: newly-present
        effect: update
        hashed: false
        print: true
        timing: [{when: failed, text: until the failed Shoot is retried}]
      - name: metadata.annotations["maintenance.gardener.cloud/operation"]
        code: operations-at-maintenance
        weigh: newly-present
        effect: update
        hashed: false
        print: true
        timing: [{text: to the maintenance window}]
      # Maintenance edits the Shoot as the controller manager, which no gate stops.
      - name: metadata.annotations["gardener.cloud/operation"]
        fact: maintainsNow
        since: 2
        when: updatesImages
        weigh: turned-on
        effect: update
        certainty: may
        note: maintain runs maintenance now, which moves each pool to a newer machine image if there is one
      - name: metadata.annotations["maintenance.gardener.cloud/operation"]
        code: operations-brought-forward
        since: 2
        # The operation of a failed Shoot goes on waiting.
        when: {not: {path: status.lastOperation.state, is: [Failed]}}
        weigh: newly-present
        effect: update
        note: maintain starts the operation that waited for the maintenance window

      # Schedules hibernate clusters every night, so this is no rollout.
      - path: spec.hibernation.enabled
        weigh: turned-on
        effect: remove
        cover: hibernate
        timing: now
        print: true
        note: hibernation deletes every machine, without a drain

      # Gardener refuses a switch between rolling and in-place, which would change every key.
      - path: .updateStrategy
        form: [keep: [AutoInPlaceUpdate, ManualInPlaceUpdate], as: in-place]
        effect: replace
        print: true
      - path: .zones
        effect: remove
        certainty: may
        note: the node count is spread over the zones anew, so old zones can lose nodes; raise minimum and maximum to keep them
