# Karpenter's hash tells an empty value from an absent one, so no hashed row here is pruned.
group: karpenter.sh
kind: NodePool
plural: nodepools
scope: Cluster
versions: [v1]

shape:
  spec.disruption.budgets[]: map
  spec.replicas: integer
  spec.template.metadata.annotations: string-map
  spec.template.metadata.labels: string-map
  spec.template.spec.nodeClassRef.name: string
  spec.template.spec.requirements[].key: string
  spec.template.spec.requirements[].operator: string
  spec.template.spec.requirements[].values: string-list
  spec.template.spec.startupTaints[]: map
  spec.template.spec.taints[]: map
  status: any

facts:
  zeroBudget: {code: has-zero-budget}
  scheduledZeroBudget: {code: has-scheduled-zero-budget}
  brokenSchedule: {code: has-broken-schedule}
  noBudget: {code: has-no-budget}
  budgetGap: {code: has-budget-gap}
  atNodeLimit: {code: is-at-node-limit}
  overLimit: {code: is-over-limit}
  undisruptable: {code: nodes-refuse-disruption}
  gracePeriod: {code: nodes-have-grace-period}
  newNodesUndisruptable: {path: 'spec.template.metadata.annotations["karpenter.sh/do-not-disrupt"]', is: ["true"]}

pools:
  - name: nodes
    count: [code: node-count]
    # A limit below the current use removes nothing.
    size: {exact: [spec.replicas], current: [status.nodes]}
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
      - {effect: replace, when: newNodesUndisruptable, text: "the template gives each new node karpenter.sh/do-not-disrupt, so no later change replaces it; put the annotation on pods instead"}
    inputs:
      - path: [spec.template.metadata.labels, spec.template.metadata.annotations]
        form: []
        effect: replace
        advise: only-zero-values
      - path: [spec.template.spec.taints, spec.template.spec.startupTaints]
        form: [karpenter-hashed]
        effect: replace
        print: [.key, .effect]
        advise: only-zero-values
      - path: spec.template.spec.nodeClassRef.name
        effect: replace
        print: true
        note: the class's name is hashed, so even an exact copy replaces the nodes
      - path: spec.template.spec.expireAfter
        form: [duration]
        effect: replace
        print: true
        note: even a longer lifetime replaces the nodes, and they keep their old one until then
      - path: spec.template.spec.terminationGracePeriod
        form: [duration]
        effect: replace
        print: true
        advise: only-zero-values
        note: the nodes are drained under their old grace period
      # Karpenter hashes a new field unless it opts out.
      - path: spec.template.spec
        form:
          - without: [expireAfter, nodeClassRef, requirements, startupTaints, taints, terminationGracePeriod]
          - labels
          - values: [digest]
        effect: replace
        certainty: likely
      # Only narrowing replaces nodes, which no hash can express.
      - name: spec.template.spec.requirements
        code: allowed-labels
        form: []
        weigh: narrowing
        effect: replace
        hashed: false
        print: true
        note: a node is replaced if its labels fail the new requirements
