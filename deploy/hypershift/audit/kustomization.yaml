# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/backgroundAudit
      value: true
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=hypershift,app.kubernetes.io/component in (pools)
resources:
- resources.yaml
