# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: replace
      path: /spec/settings/lookups
      value:
      - secrets
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: v1
        kind: Secret
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=arc-runner-deployments
resources:
- resources.yaml
