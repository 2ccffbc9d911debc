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
    labelSelector: poolwarden.io/system=arc-runner-deployments,app.kubernetes.io/component in (pools,labelled,approval-gate),!poolwarden.io/needs-lookups
- patch: |
    - op: add
      path: /spec/contextAwareResources
      value:
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerDeployment
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerReplicaSet
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerSet
    - op: add
      path: /spec/settings/lookups
      value:
      - runnerdeployments.actions.summerwind.dev
      - runnerreplicasets.actions.summerwind.dev
      - runnersets.actions.summerwind.dev
    - op: add
      path: /spec/timeoutEvalSeconds
      value: 10
    - op: add
      path: /spec/timeoutSeconds
      value: 10
  target:
    kind: ClusterAdmissionPolicy
    labelSelector: poolwarden.io/system=arc-runner-deployments,app.kubernetes.io/component in (pools,labelled,approval-gate),poolwarden.io/lookups!=enabled
resources:
- resources.yaml
