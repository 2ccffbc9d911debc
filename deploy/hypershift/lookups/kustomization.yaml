# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: HostedCluster
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: NodePool
      - apiVersion: v1
        kind: Secret
    - op: add
      path: /spec/settings/lookups
      value:
      - secrets
      - nodepools
      - hostedclusters
    - op: add
      path: /spec/timeoutEvalSeconds
      value: 10
    - op: add
      path: /spec/timeoutSeconds
      value: 10
    - op: add
      path: /metadata/labels/poolwarden.io~1lookups
      value: enabled
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=hypershift,app.kubernetes.io/component in (pools,labelled)
resources:
- resources.yaml
