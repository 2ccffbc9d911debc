# Written by `make generate`. Do not edit.
questions:
- description: A change that affects at least this many runners or nodes needs approval. The default is 10.
  group: Settings
  label: Approval threshold
  type: int
  variable: approval.minAffected
- default: []
  description: 'What the policy may read from the cluster: any of secrets, nodepools, hostedclusters, autoscalingrunnersets, nodepools.karpenter.sh, clusters.provisioning.cattle.io, clusters.cluster.x-k8s.io, clusterclasses.cluster.x-k8s.io, machinedeployments.cluster.x-k8s.io, machinesets.cluster.x-k8s.io, machinepools.cluster.x-k8s.io, kubeadmcontrolplanes.controlplane.cluster.x-k8s.io, ec2nodeclasses.karpenter.k8s.aws, aksnodeclasses.karpenter.azure.com, runnerdeployments.actions.summerwind.dev, runnerreplicasets.actions.summerwind.dev, runnersets.actions.summerwind.dev, shoots.core.gardener.cloud.'
  group: Settings
  label: Lookups
  type: array[
  variable: lookups
- default: []
  description: Usernames that are never denied. A trailing * matches any rest.
  group: Settings
  label: Exempt users
  type: array[
  variable: exemptUsers
- default: warn
  description: Says which pools an update replaces, updates in place, restarts or does not reach.
  group: Rules
  label: rollout
  options:
  - warn
  - off
  type: enum
  variable: rules.rollout
- default: fix
  description: Keeps a hash of each pool's configuration in an annotation.
  group: Rules
  label: rollout-hash
  options:
  - fix
  - off
  type: enum
  variable: rules.rollout-hash
- default: deny
  description: Asks for an acknowledgement of a large rollout, once `approval` is set.
  group: Rules
  label: rollout-approval
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.rollout-approval
- default: fix
  description: Fills in the selector that ARC assumes.
  group: Rules
  label: selector-default
  options:
  - fix
  - warn
  - off
  type: enum
  variable: rules.selector-default
- default: deny
  description: Finds a selector that is malformed or misses its own runners.
  group: Rules
  label: selector-mismatch
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.selector-mismatch
- default: warn
  description: Finds a selector that matches every runner, or that ARC can never settle on.
  group: Rules
  label: selector-broad
  options:
  - warn
  - deny
  - off
  type: enum
  variable: rules.selector-broad
- default: fix
  description: Adds the finalizers that the scale-set chart's objects need for a clean uninstall.
  group: Rules
  label: finalizer-missing
  options:
  - fix
  - warn
  - deny
  - off
  type: enum
  variable: rules.finalizer-missing
- default: fix
  description: Keeps a runner set's list of the objects to release complete.
  group: Rules
  label: cleanup-list
  options:
  - fix
  - warn
  - off
  type: enum
  variable: rules.cleanup-list
- default: warn
  description: Says what leaks when a person removes a known finalizer.
  group: Rules
  label: finalizer-removed
  options:
  - warn
  - deny
  - off
  type: enum
  variable: rules.finalizer-removed
- default: warn
  description: Finds a finalizer that ARC will never remove.
  group: Rules
  label: finalizer-unowned
  options:
  - warn
  - deny
  - off
  type: enum
  variable: rules.finalizer-unowned
- default: warn
  description: Notices that a tracked Secret changed, and gets the new content delivered.
  group: Rules
  label: credentials-changed
  options:
  - warn
  - off
  type: enum
  variable: rules.credentials-changed
- default: deny
  description: Finds an edit that breaks a pull Secret or a GitHub Secret in use.
  group: Rules
  label: credentials-invalid
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.credentials-invalid
- default: deny
  description: Finds a name that does not fit the labels that ARC makes from it.
  group: Rules
  label: name-too-long
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.name-too-long
- default: deny
  description: Finds a runner set whose minimum is above its maximum.
  group: Rules
  label: scale-bounds
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.scale-bounds
- default: deny
  description: Finds a template from which no working runner can be made.
  group: Rules
  label: runner-template
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.runner-template
- default: deny
  description: Finds runners that cannot register with GitHub.
  group: Rules
  label: github-target
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.github-target
- default: deny
  description: Finds a HorizontalRunnerAutoscaler that can never scale.
  group: Rules
  label: autoscaler-config
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.autoscaler-config
- default: deny
  description: Finds a runner set that the controller would delete for its version label.
  group: Rules
  label: version-label
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.version-label
- default: deny
  description: Finds a change that an in-place Gardener pool cannot take.
  group: Rules
  label: in-place-immutable
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.in-place-immutable
- default: warn
  description: Finds a new reference to a missing or unusable object, and the deletion of one in use.
  group: Rules
  label: missing-reference
  options:
  - warn
  - off
  type: enum
  variable: rules.missing-reference
- default: warn
  description: Finds an update that drops what a controller recorded on the object.
  group: Rules
  label: dropped-annotation
  options:
  - warn
  - deny
  - off
  type: enum
  variable: rules.dropped-annotation
- default: warn
  description: Finds an update that leaves a pool without a size, or a cluster without nodes that it needs.
  group: Rules
  label: scale-to-zero
  options:
  - warn
  - deny
  - off
  type: enum
  variable: rules.scale-to-zero
- default: warn
  description: Finds configuration that is accepted but is unlikely to do what was meant.
  group: Rules
  label: suspect-config
  options:
  - warn
  - off
  type: enum
  variable: rules.suspect-config
- default: warn
  description: Says that an object could not be read, and so was not judged.
  group: Rules
  label: malformed-object
  options:
  - warn
  - off
  type: enum
  variable: rules.malformed-object
- default: deny
  description: Holds every change that would need approval, while `freeze` is set.
  group: Rules
  label: freeze
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.freeze
- default: deny
  description: Refuses to delete an object that is marked as protected.
  group: Rules
  label: protected
  options:
  - deny
  - warn
  - off
  type: enum
  variable: rules.protected
- default: fix
  description: Gives a new runner pool the node selector and tolerations of `defaults`.
  group: Rules
  label: pool-default
  options:
  - fix
  - warn
  - off
  type: enum
  variable: rules.pool-default
- default: warn
  description: Finds a runner's pod that the API server would refuse.
  group: Rules
  label: pod-refused
  options:
  - warn
  - deny
  - off
  type: enum
  variable: rules.pod-refused
