# A template has no pools, and is never changed: its annotations are cloned into each Cluster.
group: bootstrap.cluster.x-k8s.io
kind: KubeadmConfigTemplate
plural: kubeadmconfigtemplates
versions: [v1beta2, v1beta1]

shape:
  spec.template.spec: map
