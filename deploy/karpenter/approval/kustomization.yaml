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
    labelSelector: poolwarden.io/system=karpenter,!poolwarden.io/needs-lookups
replacements:
- source:
    fieldPath: metadata.labels.[poolwarden.io/lookups]
    kind: ClusterAdmissionPolicy
    name: poolwarden-karpenter
  targets:
  - fieldPaths:
    - metadata.labels.[poolwarden.io/lookups]
    select:
      kind: ClusterAdmissionPolicy
      name: poolwarden-karpenter-gate
resources:
- resources.yaml
transformers:
- |
  apiVersion: builtin
  kind: PatchTransformer
  metadata:
    name: gate-lookups
  patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: karpenter.sh/v1
        kind: NodePool
    - op: add
      path: /spec/settings/lookups
      value:
      - nodepools.karpenter.sh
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
    labelSelector: poolwarden.io/system=karpenter,app.kubernetes.io/component=approval-gate,poolwarden.io/lookups=enabled
