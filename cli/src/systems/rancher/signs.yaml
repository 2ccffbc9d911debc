# What Rancher shows of its work. tasks/status/signs.yaml explains the keys.

rolling:
  - kinds: &cluster [Cluster.provisioning.cattle.io]
    when: {condition: [Updated, Unknown]}
    says: Rancher is at work on it, and does not tell which pools that rolls, if any

stuck:
  - kinds: *cluster
    when: {condition: [Updated, "False"]}
    says: Rancher reports that its update failed

calm:
  - kinds: *cluster
    when: {condition: [Updated, "True"]}

finalizers:
  - names: [wrangler.cattle.io/provisioning-cluster-remove, wrangler.cattle.io/rke-cluster-remove]
    waitsFor: Rancher to delete its machines and its management Cluster
    next: kubectl get machines.cluster.x-k8s.io -n {namespace}
