# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: replace
      path: /spec/settings/lookups
      value:
      - secrets
      - nodepools
      - hostedclusters
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: HostedCluster
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: NodePool
      - apiVersion: v1
        kind: Secret
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=hypershift
resources:
- resources.yaml
