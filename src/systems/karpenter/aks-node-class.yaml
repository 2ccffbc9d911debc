# Karpenter's hash tells an empty value from an absent one, so no row here is pruned.
group: karpenter.azure.com
kind: AKSNodeClass
plural: aksnodeclasses
scope: Cluster
versions: [v1beta1, v1alpha2]
ownsMembers: false

finalizers:
  - {name: karpenter.azure.com/termination, leak: a deletion leaves running nodes without their class}

shape:
  spec: map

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

# All nodes as one pool, for the hash, the token, and a forecast without lookups.
pools:
  - name: nodes
    notes:
      - effect: replace
        text: this reaches every NodePool that names the class; the nodepools.karpenter.sh lookup lists them with their sizes
    inputs: &inputs
      - path:
          - spec.artifactStreaming
          - spec.fipsMode
          - spec.gpu
          - spec.imageFamily
          - spec.linuxOSConfig
          - spec.maxPods
          - spec.osDiskSizeGB
          - spec.security
        form: [karpenter-hashed]
        effect: replace
        print: true
        advise: only-zero-values
      - path: [spec.kubelet, spec.localDNS, spec.vnetSubnetID]
        form: [karpenter-hashed]
        effect: replace
        advise: only-zero-values
      # Karpenter hashes a new field unless it opts out. It puts the tags on running machines.
      - path: spec
        form:
          - without:
              - artifactStreaming
              - fipsMode
              - gpu
              - imageFamily
              - kubelet
              - linuxOSConfig
              - localDNS
              - maxPods
              - osDiskSizeGB
              - security
              - tags
              - vnetSubnetID
          - labels
          - values: [digest]
        effect: replace
        certainty: likely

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
