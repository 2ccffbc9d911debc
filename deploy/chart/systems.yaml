# Written by `make generate`. Do not edit.
builtIn:
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
          name: may-shrink
        - expression: '!(request.userInfo.username == "system:serviceaccount:actions-runner-system:actions-runner-controller")'
          name: not-a-controller
        - expression: '!(oldObject.kind in ["RunnerReplicaSet"] && [oldObject, object].all(side, side.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && owner.apiVersion.startsWith("actions.summerwind.dev/"))))'
          name: not-owned
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - actions.summerwind.dev
          apiVersions:
          - v1alpha1
          operations:
          - UPDATE
          resources:
          - runnerdeployments
          - runnerreplicasets
          - runnersets
        - apiGroups:
          - actions.summerwind.dev
          apiVersions:
          - v1alpha1
          operations:
          - UPDATE
          resources:
          - runnerdeployments/scale
          - runnerreplicasets/scale
          - runnersets/scale
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-approval
      rules:
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnerdeployments
        verbs:
        - list
        - watch
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnerreplicasets
        verbs:
        - list
        - watch
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnersets
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-arc-runner-deployments-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerDeployment
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerReplicaSet
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerSet
      settings:
        approval:
          minAffected: 10
        lookups:
        - runnerdeployments.actions.summerwind.dev
        - runnerreplicasets.actions.summerwind.dev
        - runnersets.actions.summerwind.dev
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-audit
      rules:
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnerdeployments
        verbs:
        - get
        - list
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnerreplicasets
        verbs:
        - get
        - list
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnersets
        verbs:
        - get
        - list
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runners
        verbs:
        - get
        - list
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - horizontalrunnerautoscalers
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-arc-runner-deployments-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-lookups
      rules:
      - apiGroups:
        - ''
        resources:
        - secrets
        verbs:
        - get
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnerdeployments
        verbs:
        - list
        - watch
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnerreplicasets
        verbs:
        - list
        - watch
      - apiGroups:
        - actions.summerwind.dev
        resources:
        - runnersets
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-runner-deployments
        name: poolwarden-arc-runner-deployments-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-arc-runner-deployments-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerDeployment
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerReplicaSet
      - apiVersion: actions.summerwind.dev/v1alpha1
        kind: RunnerSet
      - apiVersion: v1
        kind: Secret
      settings:
        lookups:
        - secrets
        - runnerdeployments.actions.summerwind.dev
        - runnerreplicasets.actions.summerwind.dev
        - runnersets.actions.summerwind.dev
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - actions.summerwind.dev/v1alpha1/RunnerDeployment
  - actions.summerwind.dev/v1alpha1/RunnerReplicaSet
  - actions.summerwind.dev/v1alpha1/RunnerSet
  - actions.summerwind.dev/v1alpha1/Runner
  - actions.summerwind.dev/v1alpha1/HorizontalRunnerAutoscaler
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: arc-runner-deployments
      name: poolwarden-arc-runner-deployments
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - actions.summerwind.dev
        apiVersions:
        - v1alpha1
        operations:
        - CREATE
        - UPDATE
        resources:
        - horizontalrunnerautoscalers
        - runnerdeployments
        - runnerreplicasets
        - runners
        - runnersets
      - apiGroups:
        - actions.summerwind.dev
        apiVersions:
        - v1alpha1
        operations:
        - DELETE
        resources:
        - runnerdeployments
        - runnerreplicasets
        - runnersets
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      - apiGroups:
        - actions.summerwind.dev
        apiVersions:
        - v1alpha1
        operations:
        - UPDATE
        resources:
        - runnerdeployments/scale
        - runnerreplicasets/scale
        - runnersets/scale
      settings:
        lookups: []
  id: arc-runner-deployments
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: '!(request.userInfo.username == "system:serviceaccount:arc-systems:arc-gha-rs-controller")'
          name: not-a-controller
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - actions.github.com
          apiVersions:
          - v1alpha1
          operations:
          - UPDATE
          resources:
          - autoscalingrunnersets
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-approval
      rules:
      - apiGroups:
        - actions.github.com
        resources:
        - autoscalingrunnersets
        verbs:
        - get
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-arc-scale-sets-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: actions.github.com/v1alpha1
        kind: AutoscalingRunnerSet
      settings:
        approval:
          minAffected: 10
        lookups:
        - autoscalingrunnersets
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-audit
      rules:
      - apiGroups:
        - actions.github.com
        resources:
        - autoscalingrunnersets
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-arc-scale-sets-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-lookups
      rules:
      - apiGroups:
        - ''
        resources:
        - secrets
        verbs:
        - get
      - apiGroups:
        - actions.github.com
        resources:
        - autoscalingrunnersets
        verbs:
        - get
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-arc-scale-sets-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: labelled
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-track-credentials
      spec:
        backgroundAudit: false
        failurePolicy: Ignore
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: true
        objectSelector:
          matchLabels:
            poolwarden.io/track-credentials: 'true'
        rules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          resources:
          - configmaps
          - secrets
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - DELETE
          resources:
          - configmaps
          - secrets
        settings:
          lookups: []
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: labelled
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: arc-scale-sets
        name: poolwarden-arc-scale-sets-watch
      spec:
        backgroundAudit: false
        failurePolicy: Ignore
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: true
        objectSelector:
          matchExpressions:
          - key: poolwarden.io/watch
            operator: Exists
        rules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          resources:
          - configmaps
          - secrets
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - DELETE
          resources:
          - configmaps
          - secrets
        settings:
          lookups: []
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: actions.github.com/v1alpha1
        kind: AutoscalingRunnerSet
      - apiVersion: v1
        kind: Secret
      settings:
        lookups:
        - secrets
        - autoscalingrunnersets
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - actions.github.com/v1alpha1/AutoscalingRunnerSet
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: arc-scale-sets
      name: poolwarden-arc-scale-sets
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - actions.github.com
        apiVersions:
        - v1alpha1
        operations:
        - CREATE
        - UPDATE
        resources:
        - autoscalingrunnersets
      - apiGroups:
        - actions.github.com
        apiVersions:
        - v1alpha1
        operations:
        - DELETE
        resources:
        - autoscalingrunnersets
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      settings:
        lookups: []
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      labels:
        app.kubernetes.io/component: labelled
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: arc-scale-sets
      name: poolwarden-arc-scale-sets-part-of
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      objectSelector:
        matchLabels:
          app.kubernetes.io/part-of: gha-rs
      rules:
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - secrets
        - serviceaccounts
      - apiGroups:
        - rbac.authorization.k8s.io
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - rolebindings
        - roles
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - secrets
        - serviceaccounts
      - apiGroups:
        - rbac.authorization.k8s.io
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - rolebindings
        - roles
      settings:
        lookups: []
  id: arc-scale-sets
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
          name: may-shrink
        - expression: '!(request.userInfo.username == "system:serviceaccount:capi-system:capi-manager" || request.userInfo.username == "system:serviceaccount:capi-kubeadm-control-plane-system:capi-kubeadm-control-plane-manager" || request.userInfo.username == "system:serviceaccount:capi-kubeadm-bootstrap-system:capi-kubeadm-bootstrap-manager" || request.userInfo.username == "system:serviceaccount:hypershift:operator" || request.userInfo.username == "system:serviceaccount:cattle-system:rancher")'
          name: not-a-controller
        - expression: '!(oldObject.kind in ["MachineSet"] && [oldObject, object].all(side, side.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && owner.apiVersion.startsWith("cluster.x-k8s.io/"))))'
          name: not-owned
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - cluster.x-k8s.io
          apiVersions:
          - v1beta2
          - v1beta1
          operations:
          - UPDATE
          resources:
          - clusters
          - machinedeployments
          - machinepools
          - machinesets
        - apiGroups:
          - controlplane.cluster.x-k8s.io
          apiVersions:
          - v1beta2
          - v1beta1
          operations:
          - UPDATE
          resources:
          - kubeadmcontrolplanes
        - apiGroups:
          - cluster.x-k8s.io
          apiVersions:
          - v1beta2
          - v1beta1
          operations:
          - UPDATE
          resources:
          - clusters/scale
          - machinedeployments/scale
          - machinepools/scale
          - machinesets/scale
        - apiGroups:
          - controlplane.cluster.x-k8s.io
          apiVersions:
          - v1beta2
          - v1beta1
          operations:
          - UPDATE
          resources:
          - kubeadmcontrolplanes/scale
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-approval
      rules:
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - clusters
        verbs:
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - clusterclasses
        verbs:
        - get
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinedeployments
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinesets
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinepools
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        resources:
        - kubeadmcontrolplanes
        verbs:
        - get
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-cluster-api-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: Cluster
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: ClusterClass
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineDeployment
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachinePool
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineSet
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: Cluster
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: ClusterClass
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineDeployment
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachinePool
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineSet
      - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
        kind: KubeadmControlPlane
      - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlane
      settings:
        approval:
          minAffected: 10
        lookups:
        - clusters.cluster.x-k8s.io
        - clusterclasses.cluster.x-k8s.io
        - machinedeployments.cluster.x-k8s.io
        - machinesets.cluster.x-k8s.io
        - machinepools.cluster.x-k8s.io
        - kubeadmcontrolplanes.controlplane.cluster.x-k8s.io
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-audit
      rules:
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinedeployments
        verbs:
        - get
        - list
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinesets
        verbs:
        - get
        - list
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinepools
        verbs:
        - get
        - list
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        resources:
        - kubeadmcontrolplanes
        verbs:
        - get
        - list
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - clusters
        verbs:
        - get
        - list
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - clusterclasses
        verbs:
        - get
        - list
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        resources:
        - kubeadmconfigtemplates
        verbs:
        - get
        - list
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machines
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-cluster-api-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
      rules:
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        operations:
        - CREATE
        - UPDATE
        resources:
        - kubeadmconfigtemplates
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        operations:
        - CREATE
        - UPDATE
        resources:
        - clusterclasses
        - clusters
        - machinedeployments
        - machinepools
        - machines
        - machinesets
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        operations:
        - CREATE
        - UPDATE
        resources:
        - kubeadmcontrolplanes
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - infrastructure.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        - v1alpha1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - DELETE
        resources:
        - kubeadmconfigtemplates
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - DELETE
        resources:
        - clusters
        - machinedeployments
        - machinepools
        - machinesets
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - DELETE
        resources:
        - kubeadmcontrolplanes
      - apiGroups:
        - infrastructure.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        - v1alpha1
        operations:
        - DELETE
        resources:
        - '*'
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - UPDATE
        resources:
        - clusters/scale
        - machinedeployments/scale
        - machinepools/scale
        - machinesets/scale
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - UPDATE
        resources:
        - kubeadmcontrolplanes/scale
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-lookups
      rules:
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - clusters
        verbs:
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - clusterclasses
        verbs:
        - get
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinedeployments
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinesets
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - cluster.x-k8s.io
        resources:
        - machinepools
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        resources:
        - kubeadmcontrolplanes
        verbs:
        - get
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: cluster-api
        name: poolwarden-cluster-api-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-cluster-api-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: Cluster
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: ClusterClass
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineDeployment
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachinePool
      - apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineSet
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: Cluster
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: ClusterClass
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineDeployment
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachinePool
      - apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineSet
      - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
        kind: KubeadmControlPlane
      - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlane
      settings:
        lookups:
        - clusters.cluster.x-k8s.io
        - clusterclasses.cluster.x-k8s.io
        - machinedeployments.cluster.x-k8s.io
        - machinesets.cluster.x-k8s.io
        - machinepools.cluster.x-k8s.io
        - kubeadmcontrolplanes.controlplane.cluster.x-k8s.io
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - cluster.x-k8s.io/v1beta2/MachineDeployment
  - cluster.x-k8s.io/v1beta1/MachineDeployment
  - cluster.x-k8s.io/v1beta2/MachineSet
  - cluster.x-k8s.io/v1beta1/MachineSet
  - cluster.x-k8s.io/v1beta2/MachinePool
  - cluster.x-k8s.io/v1beta1/MachinePool
  - controlplane.cluster.x-k8s.io/v1beta2/KubeadmControlPlane
  - controlplane.cluster.x-k8s.io/v1beta1/KubeadmControlPlane
  - cluster.x-k8s.io/v1beta2/Cluster
  - cluster.x-k8s.io/v1beta1/Cluster
  - cluster.x-k8s.io/v1beta2/ClusterClass
  - cluster.x-k8s.io/v1beta1/ClusterClass
  - bootstrap.cluster.x-k8s.io/v1beta2/KubeadmConfigTemplate
  - bootstrap.cluster.x-k8s.io/v1beta1/KubeadmConfigTemplate
  - infrastructure.cluster.x-k8s.io/v1beta2/*MachineTemplate
  - infrastructure.cluster.x-k8s.io/v1beta1/*MachineTemplate
  - infrastructure.cluster.x-k8s.io/v1alpha1/*MachineTemplate
  - cluster.x-k8s.io/v1beta2/Machine
  - cluster.x-k8s.io/v1beta1/Machine
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: cluster-api
      name: poolwarden-cluster-api
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - kubeadmconfigtemplates
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - clusterclasses
        - clusters
        - machinedeployments
        - machinepools
        - machines
        - machinesets
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - kubeadmcontrolplanes
      - apiGroups:
        - infrastructure.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        - v1alpha1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - bootstrap.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - DELETE
        resources:
        - kubeadmconfigtemplates
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - DELETE
        resources:
        - clusters
        - machinedeployments
        - machinepools
        - machinesets
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - DELETE
        resources:
        - kubeadmcontrolplanes
      - apiGroups:
        - infrastructure.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        - v1alpha1
        operations:
        - DELETE
        resources:
        - '*'
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      - apiGroups:
        - cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - UPDATE
        resources:
        - clusters/scale
        - machinedeployments/scale
        - machinepools/scale
        - machinesets/scale
      - apiGroups:
        - controlplane.cluster.x-k8s.io
        apiVersions:
        - v1beta2
        - v1beta1
        operations:
        - UPDATE
        resources:
        - kubeadmcontrolplanes/scale
      settings:
        lookups: []
  id: cluster-api
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: '!(request.userInfo.username.startsWith("gardener.cloud:system:seed:") || request.userInfo.username.startsWith("gardener.cloud:system:shoot:") || request.userInfo.username == "system:serviceaccount:garden:gardenlet" || request.userInfo.username == "system:serviceaccount:garden:gardener-controller-manager" || request.userInfo.username == "system:serviceaccount:kube-system:gardener-controller-manager")'
          name: not-a-controller
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - core.gardener.cloud
          apiVersions:
          - v1beta1
          operations:
          - UPDATE
          resources:
          - shoots
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-approval
      rules:
      - apiGroups:
        - core.gardener.cloud
        resources:
        - shoots
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-gardener-shoots-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
      settings:
        approval:
          minAffected: 10
        lookups:
        - shoots.core.gardener.cloud
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-audit
      rules:
      - apiGroups:
        - core.gardener.cloud
        resources:
        - shoots
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-gardener-shoots-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-lookups
      rules:
      - apiGroups:
        - core.gardener.cloud
        resources:
        - shoots
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-shoots
        name: poolwarden-gardener-shoots-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-gardener-shoots-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: core.gardener.cloud/v1beta1
        kind: Shoot
      settings:
        lookups:
        - shoots.core.gardener.cloud
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - core.gardener.cloud/v1beta1/Shoot
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: gardener-shoots
      name: poolwarden-gardener-shoots
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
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
      settings:
        lookups: []
  id: gardener-shoots
- addOns:
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-workers
        name: poolwarden-gardener-workers-audit
      rules:
      - apiGroups:
        - extensions.gardener.cloud
        resources:
        - workers
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: gardener-workers
        name: poolwarden-gardener-workers-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-gardener-workers-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  apis:
  - extensions.gardener.cloud/v1alpha1/Worker
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: gardener-workers
      name: poolwarden-gardener-workers
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - extensions.gardener.cloud
        apiVersions:
        - v1alpha1
        operations:
        - CREATE
        - UPDATE
        resources:
        - workers
      - apiGroups:
        - extensions.gardener.cloud
        apiVersions:
        - v1alpha1
        operations:
        - DELETE
        resources:
        - workers
      settings:
        lookups: []
  id: gardener-workers
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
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
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
          name: may-shrink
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
        - apiGroups:
          - hypershift.openshift.io
          apiVersions:
          - v1beta1
          operations:
          - UPDATE
          resources:
          - nodepools/scale
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-approval
      rules:
      - apiGroups:
        - hypershift.openshift.io
        resources:
        - nodepools
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - hypershift.openshift.io
        resources:
        - hostedclusters
        verbs:
        - get
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-hypershift-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: HostedCluster
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: NodePool
      settings:
        approval:
          minAffected: 10
        lookups:
        - nodepools
        - hostedclusters
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-audit
      rules:
      - apiGroups:
        - hypershift.openshift.io
        resources:
        - nodepools
        verbs:
        - get
        - list
      - apiGroups:
        - hypershift.openshift.io
        resources:
        - hostedclusters
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-hypershift-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-lookups
      rules:
      - apiGroups:
        - ''
        resources:
        - secrets
        verbs:
        - get
      - apiGroups:
        - hypershift.openshift.io
        resources:
        - nodepools
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - hypershift.openshift.io
        resources:
        - hostedclusters
        verbs:
        - get
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-hypershift-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: labelled
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-track-credentials
      spec:
        backgroundAudit: false
        failurePolicy: Ignore
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: true
        objectSelector:
          matchLabels:
            poolwarden.io/track-credentials: 'true'
        rules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          resources:
          - configmaps
          - secrets
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - DELETE
          resources:
          - configmaps
          - secrets
        settings:
          lookups: []
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: labelled
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: hypershift
        name: poolwarden-hypershift-watch
      spec:
        backgroundAudit: false
        failurePolicy: Ignore
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: true
        objectSelector:
          matchExpressions:
          - key: poolwarden.io/watch
            operator: Exists
        rules:
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - CREATE
          - UPDATE
          resources:
          - configmaps
          - secrets
        - apiGroups:
          - ''
          apiVersions:
          - v1
          operations:
          - DELETE
          resources:
          - configmaps
          - secrets
        settings:
          lookups: []
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: HostedCluster
      - apiVersion: hypershift.openshift.io/v1beta1
        kind: NodePool
      - apiVersion: v1
        kind: Secret
      settings:
        lookups:
        - secrets
        - nodepools
        - hostedclusters
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - hypershift.openshift.io/v1beta1/NodePool
  - hypershift.openshift.io/v1beta1/HostedCluster
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: hypershift
      name: poolwarden-hypershift
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - hypershift.openshift.io
        apiVersions:
        - v1beta1
        operations:
        - CREATE
        - UPDATE
        resources:
        - hostedclusters
        - nodepools
      - apiGroups:
        - hypershift.openshift.io
        apiVersions:
        - v1beta1
        operations:
        - DELETE
        resources:
        - hostedclusters
        - nodepools
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      - apiGroups:
        - hypershift.openshift.io
        apiVersions:
        - v1beta1
        operations:
        - UPDATE
        resources:
        - nodepools/scale
      settings:
        lookups: []
  id: hypershift
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object[?"spec"] != oldObject[?"spec"] || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
          name: may-shrink
        - expression: '!(request.userInfo.username == "system:serviceaccount:karpenter:karpenter" || request.userInfo.username == "system:serviceaccount:kube-system:karpenter")'
          name: not-a-controller
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - karpenter.azure.com
          apiVersions:
          - v1beta1
          - v1alpha2
          operations:
          - UPDATE
          resources:
          - aksnodeclasses
        - apiGroups:
          - karpenter.k8s.aws
          apiVersions:
          - v1
          operations:
          - UPDATE
          resources:
          - ec2nodeclasses
        - apiGroups:
          - karpenter.sh
          apiVersions:
          - v1
          operations:
          - UPDATE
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
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-approval
      rules:
      - apiGroups:
        - karpenter.sh
        resources:
        - nodepools
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - karpenter.k8s.aws
        resources:
        - ec2nodeclasses
        verbs:
        - get
      - apiGroups:
        - karpenter.azure.com
        resources:
        - aksnodeclasses
        verbs:
        - get
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-karpenter-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: karpenter.azure.com/v1alpha2
        kind: AKSNodeClass
      - apiVersion: karpenter.azure.com/v1beta1
        kind: AKSNodeClass
      - apiVersion: karpenter.k8s.aws/v1
        kind: EC2NodeClass
      - apiVersion: karpenter.sh/v1
        kind: NodePool
      settings:
        approval:
          minAffected: 10
        lookups:
        - nodepools.karpenter.sh
        - ec2nodeclasses.karpenter.k8s.aws
        - aksnodeclasses.karpenter.azure.com
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-audit
      rules:
      - apiGroups:
        - karpenter.sh
        resources:
        - nodepools
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-karpenter-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
      rules:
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
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-lookups
      rules:
      - apiGroups:
        - karpenter.sh
        resources:
        - nodepools
        verbs:
        - get
        - list
        - watch
      - apiGroups:
        - karpenter.k8s.aws
        resources:
        - ec2nodeclasses
        verbs:
        - get
      - apiGroups:
        - karpenter.azure.com
        resources:
        - aksnodeclasses
        verbs:
        - get
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: karpenter
        name: poolwarden-karpenter-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-karpenter-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: karpenter.azure.com/v1alpha2
        kind: AKSNodeClass
      - apiVersion: karpenter.azure.com/v1beta1
        kind: AKSNodeClass
      - apiVersion: karpenter.k8s.aws/v1
        kind: EC2NodeClass
      - apiVersion: karpenter.sh/v1
        kind: NodePool
      settings:
        lookups:
        - nodepools.karpenter.sh
        - ec2nodeclasses.karpenter.k8s.aws
        - aksnodeclasses.karpenter.azure.com
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - karpenter.sh/v1/NodePool
  - karpenter.k8s.aws/v1/EC2NodeClass
  - karpenter.azure.com/v1beta1/AKSNodeClass
  - karpenter.azure.com/v1alpha2/AKSNodeClass
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: karpenter
      name: poolwarden-karpenter
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - karpenter.azure.com
        apiVersions:
        - v1beta1
        - v1alpha2
        operations:
        - CREATE
        - UPDATE
        resources:
        - aksnodeclasses
      - apiGroups:
        - karpenter.k8s.aws
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - ec2nodeclasses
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
        - aksnodeclasses
      - apiGroups:
        - karpenter.k8s.aws
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - ec2nodeclasses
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
      settings:
        lookups: []
  id: karpenter
- addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key]) || oldObject.exists(key, key != 'status' && !(key in object)) || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: '!(request.userInfo.username == "system:serviceaccount:cattle-system:rancher")'
          name: not-a-controller
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - provisioning.cattle.io
          apiVersions:
          - v1
          operations:
          - UPDATE
          resources:
          - clusters
        - apiGroups:
          - rke-machine-config.cattle.io
          apiVersions:
          - v1
          operations:
          - UPDATE
          resources:
          - '*'
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-approval
      rules:
      - apiGroups:
        - provisioning.cattle.io
        resources:
        - clusters
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-rancher-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: provisioning.cattle.io/v1
        kind: Cluster
      settings:
        approval:
          minAffected: 10
        lookups:
        - clusters.provisioning.cattle.io
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-audit
      rules:
      - apiGroups:
        - provisioning.cattle.io
        resources:
        - clusters
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-rancher-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  - name: lookups
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-lookups
      rules:
      - apiGroups:
        - provisioning.cattle.io
        resources:
        - clusters
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: rancher
        name: poolwarden-rancher-lookups
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-rancher-lookups
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    spec:
      contextAwareResources:
      - apiVersion: provisioning.cattle.io/v1
        kind: Cluster
      settings:
        lookups:
        - clusters.provisioning.cattle.io
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  apis:
  - provisioning.cattle.io/v1/Cluster
  - rke-machine-config.cattle.io/v1/*Config
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: rancher
      name: poolwarden-rancher
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - provisioning.cattle.io
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - clusters
      - apiGroups:
        - rke-machine-config.cattle.io
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - '*'
      - apiGroups:
        - provisioning.cattle.io
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - clusters
      - apiGroups:
        - rke-machine-config.cattle.io
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - '*'
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      settings:
        lookups: []
  id: rancher
declared:
  addOns:
  - name: approval
    objects:
    - apiVersion: policies.kubewarden.io/v1
      kind: ClusterAdmissionPolicy
      metadata:
        labels:
          app.kubernetes.io/component: approval-gate
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: declared
        name: poolwarden-declared-gate
      spec:
        backgroundAudit: false
        failurePolicy: Fail
        matchConditions:
        - expression: '!(has(object.metadata.deletionTimestamp))'
          name: not-terminating
        - expression: object.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key]) || oldObject.exists(key, key != 'status' && !(key in object)) || object.?metadata.?annotations != oldObject.?metadata.?annotations || object.?metadata.?labels != oldObject.?metadata.?labels
          name: may-roll
        - expression: request.?subResource.orValue("") != "scale" || object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && !request.userInfo.username.matches("^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$")
          name: may-shrink
        - expression: '!(oldObject.kind in ["StandIn"] && [oldObject, object].all(side, side.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && owner.apiVersion.startsWith("owner.example.com/"))))'
          name: not-owned
        module: registry://registry.example.com/poolwarden:v0.1.0
        mutating: false
        rules:
        - apiGroups:
          - example.com
          apiVersions:
          - v1
          operations:
          - UPDATE
          resources:
          - standins
        - apiGroups:
          - example.com
          apiVersions:
          - v1
          operations:
          - UPDATE
          resources:
          - standins/scale
        settings:
          gate: true
          lookups: []
          rules: {}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: declared
        name: poolwarden-declared-approval
      rules:
      - apiGroups:
        - example.com
        resources:
        - standins
        verbs:
        - list
        - watch
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: declared
        name: poolwarden-declared-approval
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-declared-approval
      subjects:
      - kind: ServiceAccount
        name: policy-server
        namespace: kubewarden
    roles:
    - pools
    - labelled
    - approval-gate
    spec:
      contextAwareResources:
      - apiVersion: example.com/v1
        kind: StandIn
      settings:
        approval:
          minAffected: 10
        lookups:
        - standins.example.com
      timeoutEvalSeconds: 10
      timeoutSeconds: 10
  - name: audit
    objects:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: declared
        name: poolwarden-declared-audit
      rules:
      - apiGroups:
        - example.com
        resources:
        - standins
        verbs:
        - get
        - list
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        labels:
          app.kubernetes.io/name: poolwarden
          poolwarden.io/system: declared
        name: poolwarden-declared-audit
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: poolwarden-declared-audit
      subjects:
      - kind: ServiceAccount
        name: audit-scanner
        namespace: kubewarden
    roles:
    - pools
    spec:
      backgroundAudit: true
  apis:
  - example.com/v1/StandIn
  base:
  - apiVersion: policies.kubewarden.io/v1
    kind: ClusterAdmissionPolicy
    metadata:
      annotations:
        io.kubewarden.policy.category: Resource validation
        io.kubewarden.policy.severity: medium
      labels:
        app.kubernetes.io/component: pools
        app.kubernetes.io/name: poolwarden
        poolwarden.io/system: declared
      name: poolwarden-declared
    spec:
      backgroundAudit: false
      failurePolicy: Ignore
      module: registry://registry.example.com/poolwarden:v0.1.0
      mutating: true
      rules:
      - apiGroups:
        - example.com
        apiVersions:
        - v1
        operations:
        - CREATE
        - UPDATE
        resources:
        - standins
      - apiGroups:
        - example.com
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - standins
      - apiGroups:
        - ''
        apiVersions:
        - v1
        operations:
        - DELETE
        resources:
        - namespaces
      - apiGroups:
        - example.com
        apiVersions:
        - v1
        operations:
        - UPDATE
        resources:
        - standins/scale
      settings:
        lookups: []
  id: declared
