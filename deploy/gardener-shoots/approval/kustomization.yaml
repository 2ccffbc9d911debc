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
    labelSelector: poolwarden.io/system=gardener-shoots
resources:
- resources.yaml
