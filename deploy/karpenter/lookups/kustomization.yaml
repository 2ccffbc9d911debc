# Written by `make generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: karpenter.azure.com/v1alpha2
        kind: AKSNodeClass
      - apiVersion: karpenter.azure.com/v1beta1
        kind: AKSNodeClass
      - apiVersion: karpenter.k8s.aws/v1
        kind: EC2NodeClass
      - apiVersion: karpenter.sh/v1
        kind: NodePool
    - op: add
      path: /spec/settings/lookups
      value:
      - nodepools.karpenter.sh
      - ec2nodeclasses.karpenter.k8s.aws
      - aksnodeclasses.karpenter.azure.com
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
    labelSelector: poolwarden.io/system=karpenter,app.kubernetes.io/component in (pools,labelled)
resources:
- resources.yaml
