# Karpenter's hash tells an empty value from an absent one, so no hashed row here is pruned.
group: karpenter.k8s.aws
kind: EC2NodeClass
plural: ec2nodeclasses
scope: Cluster
versions: [v1]
ownsMembers: false

finalizers:
  - name: karpenter.k8s.aws/termination
    leak: a deletion leaves its instance profile and launch templates behind, and running nodes lose their class

shape:
  spec.amiSelectorTerms[]: map
  spec.capacityReservationSelectorTerms[]: map
  spec.securityGroupSelectorTerms[]: map
  spec.subnetSelectorTerms[]: map
  spec.tags: string-map
  status: any

# The member is a NodePool.
facts:
  zeroBudget: {code: has-zero-budget, of: member}
  scheduledZeroBudget: {code: has-scheduled-zero-budget, of: member}
  brokenSchedule: {code: has-broken-schedule, of: member}
  noBudget: {code: has-no-budget, of: member}
  budgetGap: {code: has-budget-gap, of: member}
  atNodeLimit: {code: is-at-node-limit, of: member}
  overLimit: {code: is-over-limit, of: member}
  undisruptable: {code: nodes-refuse-disruption, of: member}
  gracePeriod: {code: nodes-have-grace-period, of: member}
  sameGroups: {code: names-the-groups-in-use, of: new}
  subnetsKept: {code: names-the-subnets-in-use, of: new}
  reservationsKept: {code: names-the-reservations-in-use, of: new}

# All nodes as one pool, for the hash, the token, and a forecast without lookups.
pools:
  - name: nodes
    notes:
      - effect: replace
        text: this reaches every NodePool that names the class; the nodepools.karpenter.sh lookup lists them with their sizes
    inputs: &inputs
      - path: [spec.userData, spec.context]
        form: []
        effect: replace
        advise: only-zero-values
      - path: spec.tags
        form: []
        effect: replace
        advise: only-zero-values
        note: Karpenter hashes the tags, and does not change them on running instances
      - path:
          - spec.associatePublicIPAddress
          - spec.blockDeviceMappings
          - spec.connectionTracking
          - spec.cpuOptions
          - spec.detailedMonitoring
          - spec.instanceProfile
          - spec.instanceStorePolicy
          - spec.metadataOptions
          - spec.networkInterfaces
          - spec.placementGroupSelector
          - spec.role
        form: [karpenter-hashed]
        effect: replace
        print: true
        advise: only-zero-values
      - {path: spec.kubelet, form: [karpenter-hashed, labels], effect: replace, advise: only-zero-values}
      - path: spec.kubelet
        form: []
        effect: replace
        certainty: may
        note: up to Karpenter 1.14 an empty kubelet block counts as a change; after it, the order of lists and the spelling of durations do
      - name: spec.amiFamily
        code: ami-family
        shownAt: [spec.amiFamily, spec.amiSelectorTerms]
        effect: replace
        print: true
      # Karpenter hashes a new field unless it opts out.
      - path: spec
        form:
          - without:
              - amiFamily
              - amiSelectorTerms
              - associatePublicIPAddress
              - blockDeviceMappings
              - capacityReservationSelectorTerms
              - connectionTracking
              - context
              - cpuOptions
              - detailedMonitoring
              - instanceProfile
              - instanceStorePolicy
              - ipPrefixCount
              - kubelet
              - metadataOptions
              - networkInterfaces
              - placementGroupSelector
              - role
              - securityGroupSelectorTerms
              - subnetSelectorTerms
              - tags
              - userData
          - labels
          - values: [digest]
        effect: replace
        certainty: likely

      # Karpenter compares each instance with what these terms select, which only AWS knows.
      - path: spec.amiSelectorTerms
        form: [pruned, set]
        weigh: other-images
        effect: replace
        certainty: likely
        print: [.alias, .id]
        note: a node is replaced unless it runs the newest image that the terms select for it
      - path: spec.securityGroupSelectorTerms
        forecastIf: {not: sameGroups}
        form: [pruned, set]
        weigh: other-groups
        effect: replace
        hashed: false
        print: [.id]
        note: a node is replaced unless it has exactly the groups that the terms select, so adding one counts too
      - path: spec.subnetSelectorTerms
        forecastIf: {not: subnetsKept}
        form: [pruned, set]
        weigh: dropped-term
        effect: replace
        certainty: may
        print: [.id]
        note: a node is replaced if the terms no longer select its subnet
      - path: spec.capacityReservationSelectorTerms
        forecastIf: {not: reservationsKept}
        form: [pruned, set]
        weigh: dropped-term
        effect: replace
        certainty: may
        print: [.id]
        note: a node in a reservation is replaced if the terms no longer select that

      - {path: spec.ipPrefixCount, effect: new-only, print: true}

members:
  - count: [code: node-count]
    holds:
      - {when: zeroBudget, text: until the NodePool's disruption budget of 0 is raised}
      - {when: brokenSchedule, text: until the schedule of the NodePool's disruption budget is mended}
      - {when: undisruptable, text: until karpenter.sh/do-not-disrupt is removed from each node}
      - {when: atNodeLimit, text: until spec.limits.nodes is above replicas}
    notes:
      - {effect: replace, when: scheduledZeroBudget, text: a scheduled disruption budget of 0 holds the replacement while it is active}
      - {effect: replace, when: noBudget, text: "no disruption budget limits drift, so all nodes can go at once"}
      - {effect: replace, when: budgetGap, text: "outside the schedules of spec.disruption.budgets nothing limits drift, so all nodes can go at once"}
      - {effect: replace, when: overLimit, text: "the NodePool is over its spec.limits and can launch no replacement, so a node goes only if its pods fit elsewhere; raise the limit"}
      - {effect: replace, when: gracePeriod, text: "the nodes have a terminationGracePeriod, so when it ends their pods are deleted in spite of PodDisruptionBudgets and do-not-disrupt"}
    inputs: *inputs
