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
    notes:
      - {effect: replace, when: scheduledZeroBudget, text: a scheduled disruption budget of 0 holds the replacement while it is active}
      - {effect: replace, when: noBudget, text: "no disruption budget limits drift, so all nodes can go at once"}
    inputs: *inputs
