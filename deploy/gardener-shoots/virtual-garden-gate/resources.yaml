# Written by `make generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots-gate
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: CA_BUNDLE
    url: https://policy-server-default.kubewarden.svc/validate/clusterwide-poolwarden-gardener-shoots-gate
  failurePolicy: Fail
  matchConditions:
  - expression: '!(has(object.metadata.deletionTimestamp))'
    name: not-terminating
  - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username.startsWith("gardener.cloud:system:seed:") || request.userInfo.username.startsWith("gardener.cloud:system:shoot:") || request.userInfo.username == "system:serviceaccount:garden:gardenlet" || request.userInfo.username == "system:serviceaccount:garden:gardener-controller-manager" || request.userInfo.username == "system:serviceaccount:kube-system:gardener-controller-manager")'
    name: not-a-controller
  name: poolwarden-gardener-shoots-gate.poolwarden.io
  rules:
  - apiGroups:
    - core.gardener.cloud
    apiVersions:
    - v1beta1
    operations:
    - UPDATE
    resources:
    - shoots
  sideEffects: None
