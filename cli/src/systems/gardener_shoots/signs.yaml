# What Gardener shows of its work. tasks/status/signs.yaml explains the keys.

rolling:
  - kinds: &shoot [Shoot.core.gardener.cloud]
    when: {listsPool: /status/inPlaceUpdates/pendingWorkerUpdates/autoInPlaceUpdate}
    says: its nodes are being updated in place
  - kinds: &both [Shoot.core.gardener.cloud, Worker.extensions.gardener.cloud]
    when: {is: [/status/lastOperation/state, Processing]}
    says: Gardener is at work on it, and does not tell which pools that rolls, if any
  - kinds: *both
    when: {is: [/status/lastOperation/state, Pending]}
    says: Gardener is about to work on it

stuck:
  - kinds: *both
    when: {is: [/status/lastOperation/state, Failed]}
    says: Gardener's last operation failed, and it has given up retrying
  - kinds: *both
    when: {is: [/status/lastOperation/state, Error]}
    says: Gardener's last operation failed, and it is retrying

# Holds that only the status shows. The others are part of a kind's description.
held:
  - kinds: *shoot
    when: {listsPool: /status/inPlaceUpdates/pendingWorkerUpdates/manualInPlaceUpdate}
    says: an update in place waits until you select its nodes
  - kinds: *shoot
    when: {listsPool: /status/credentials/rotation/certificateAuthorities/pendingWorkersRollouts}
    says: a rotation waits for the operation rotate-rollout-workers
  - kinds: *shoot
    when: {listsPool: /status/credentials/rotation/serviceAccountKey/pendingWorkersRollouts}
    says: a rotation waits for the operation rotate-rollout-workers

calm:
  - kinds: *both
    when: {is: [/status/lastOperation/state, Succeeded]}

finalizers:
  - names: [gardener]
    waitsFor: gardenlet to delete its machines, its control plane and its infrastructure
  - names: [gardener.cloud/reference-protection]
    waitsFor: Gardener to release the Secrets and ConfigMaps that it refers to
