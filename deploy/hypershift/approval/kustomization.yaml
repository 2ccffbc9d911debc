# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/settings/approval
      value:
        minAffected: 10
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=hypershift,app.kubernetes.io/component in (pools,labelled,approval-gate),!poolwarden.io/needs-lookups
- patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: HostedCluster
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: NodePool
    - op: add
      path: /spec/settings/lookups
      value:
      - nodepools
      - hostedclusters
    - op: add
      path: /spec/timeoutEvalSeconds
      value: 10
    - op: add
      path: /spec/timeoutSeconds
      value: 10
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=hypershift,app.kubernetes.io/component in (pools,labelled,approval-gate),poolwarden.io/lookups!=enabled
resources:
- resources.yaml
