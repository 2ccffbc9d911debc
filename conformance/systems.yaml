# The record that tests each system. The README names a system without one as only read.
arc-runner-deployments: arc-runner-deployments
arc-scale-sets: arc-scale-sets
cluster-api: cluster-api
gardener-shoots: gardener
gardener-workers: null
hypershift: hypershift
karpenter: karpenter
rancher: null
