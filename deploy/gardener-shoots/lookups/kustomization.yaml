# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
    - op: add
      path: /spec/settings/lookups
      value:
      - shoots.core.gardener.cloud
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
    labelSelector: poolwarden.io/system=gardener-shoots,app.kubernetes.io/component in (pools,labelled)
resources:
- resources.yaml
