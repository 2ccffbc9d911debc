# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: replace
      path: /spec/settings/lookups
      value:
      - secrets
      - autoscalingrunnersets
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: actions.github.com/v1alpha1
        kind: AutoscalingRunnerSet
      - apiVersion: v1
        kind: Secret
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=arc-scale-sets
resources:
- resources.yaml
