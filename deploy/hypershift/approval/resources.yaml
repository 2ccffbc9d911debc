# Written by `make generate`. Do not edit.
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/component: approval-gate
    app.kubernetes.io/name: poolwarden
    poolwarden.io/system: hypershift
  name: poolwarden-hypershift-gate
spec:
  backgroundAudit: false
  failurePolicy: Fail
  matchConditions:
  - expression: '!has(object.metadata.deletionTimestamp)'
    name: not-terminating
  - expression: object.?spec != oldObject.?spec || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
    name: may-roll
  - expression: '!(request.userInfo.username == "system:serviceaccount:hypershift:operator")'
    name: not-a-controller
  module: registry://registry.example.com/poolwarden:v0.1.0
  mutating: false
  rules:
  - apiGroups:
    - hypershift.openshift.io
    apiVersions:
    - v1beta1
    operations:
    - UPDATE
    resources:
    - hostedclusters
    - nodepools
  settings:
    lookups: []
    rules:
      autoscaler-config: off
      cleanup-list: off
      credentials-changed: off
      credentials-invalid: off
      dropped-annotation: off
      finalizer-missing: off
      finalizer-removed: off
      finalizer-unowned: off
      github-target: off
      in-place-immutable: off
      malformed-object: off
      missing-reference: off
      name-too-long: off
      rollout: off
      rollout-hash: off
      runner-template: off
      scale-bounds: off
      scale-to-zero: off
      selector-broad: off
      selector-default: off
      selector-mismatch: off
      suspect-config: off
      version-label: off
