# Written by `make generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/component: pools
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: gardener-shoots
  name: poolwarden-gardener-shoots
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: CA_BUNDLE
    url: https://policy-server-default.kubewarden.svc/validate/clusterwide-poolwarden-gardener-shoots
  failurePolicy: Ignore
  name: poolwarden-gardener-shoots.poolwarden.io
  rules:
  - apiGroups:
    - core.gardener.cloud
    apiVersions:
    - v1beta1
    operations:
    - CREATE
    - UPDATE
    resources:
    - shoots
  - apiGroups:
    - core.gardener.cloud
    apiVersions:
    - v1beta1
    operations:
    - DELETE
    resources:
    - shoots
  - apiGroups:
    - ''
    apiVersions:
    - v1
    operations:
    - DELETE
    resources:
    - namespaces
  sideEffects: None
