# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/backgroundAudit
      value: true
    - op: add
      path: /spec/rules
      value:
      - apiGroups:
        - karpenter.azure.com
        apiVersions:
        - v1beta1
        - v1alpha2
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - karpenter.k8s.aws
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - karpenter.sh
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - nodepools
      - apiGroups:
        - karpenter.azure.com
        apiVersions:
        - v1beta1
        - v1alpha2
        operations:
        - DELETE
        resources:
        - '*'
      - apiGroups:
        - karpenter.k8s.aws
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - '*'
      - apiGroups:
        - karpenter.sh
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - nodepools
      - apiGroups:
        - karpenter.sh
        apiVersions:
        - v1
        operations:
        - UPDATE
        resources:
        - nodepools/scale
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=karpenter,app.kubernetes.io/component in (pools)
resources:
- resources.yaml
