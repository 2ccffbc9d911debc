rules:
- apiGroups: [actions.summerwind.dev]
  apiVersions: [v1alpha1]
  resources: [runnerdeployments, runnerreplicasets, runnersets, runners, horizontalrunnerautoscalers]
  operations: [CREATE, UPDATE]
- apiGroups: [actions.github.com]
  apiVersions: [v1alpha1]
  resources: [autoscalingrunnersets]
  operations: [CREATE, UPDATE]
annotations:
  io.kubewarden.policy.title: poolwarden
mutating: true
backgroundAudit: true
contextAwareResources:
- {apiVersion: v1, kind: Secret}
executionMode: kubewarden-wapc
policyType: kubernetes
hostCapabilities: [kubernetes/get_resource, kubernetes/list_resources_all]
