sampled: 100
combined: 70

values:
  containerMode: [kubernetes]
  workDir: [/runner/_work, /mnt/work]
  image: ["summerwind/actions-runner:latest", "registry.example.com/ci/runner:2.331.0"]
  restartPolicy: [OnFailure, Always]
  imagePullPolicy: [IfNotPresent, Always]
  volumeStorageMedium: [Memory]
  repository: [example-org/shop]
  containers[]: [{name: docker}, {name: runner}]

entries:
  limits: &resources {cpu: ["2"], memory: [4Gi]}
  requests: *resources

bases:
  - name: deployment
    object:
      apiVersion: actions.summerwind.dev/v1alpha1
      kind: RunnerDeployment
      metadata: {name: build, namespace: ci, labels: {team: platform}}
      spec:
        replicas: 8
        template:
          metadata: {labels: {pool: build}}
          spec:
            organization: example-org
            labels: [linux, large]
            image: registry.example.com/ci/runner:2.330.0
            dockerdWithinRunnerContainer: true
            env:
              - {name: RUNNER_GRACEFUL_STOP_TIMEOUT, value: "90"}
              - {name: CACHE_TOKEN, valueFrom: {secretKeyRef: {name: cache, key: token}}}
            resources: {requests: {cpu: "1", memory: 2Gi}, limits: {cpu: 4}}
            nodeSelector: {kubernetes.io/arch: amd64}
            tolerations: [{key: example.com/ci, operator: Exists, effect: NoSchedule}]
            volumeMounts: [{name: cache, mountPath: /cache}]
            volumes: [{name: cache, emptyDir: {sizeLimit: 10Gi}}]

  - name: replica-set
    object:
      apiVersion: actions.summerwind.dev/v1alpha1
      kind: RunnerReplicaSet
      metadata: {name: docs, namespace: ci}
      spec:
        replicas: 2
        selector: {matchLabels: {pool: docs}}
        template:
          metadata: {labels: {pool: docs}}
          spec: {repository: example-org/docs}

  - name: set-with-docker
    object:
      apiVersion: actions.summerwind.dev/v1alpha1
      kind: RunnerSet
      metadata: {name: images, namespace: ci}
      spec:
        replicas: 4
        organization: example-org
        labels: [linux, docker]
        dockerMTU: 1400
        serviceName: images
        selector: {matchLabels: {pool: images}}
        template:
          metadata: {labels: {pool: images}}
          spec:
            securityContext: {fsGroup: 1000}
            containers:
              - name: runner
                image: registry.example.com/ci/runner:2.330.0
                env: [{name: LANG, value: C.UTF-8}, {name: TZ, value: UTC}]
                resources: {requests: {cpu: 500m, memory: 1Gi}}
              - name: docker
                volumeMounts: [{name: layers, mountPath: /var/lib/docker}]
        volumeClaimTemplates:
          - metadata: {name: layers}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}

  - name: set-in-kubernetes-mode
    object:
      apiVersion: actions.summerwind.dev/v1alpha1
      kind: RunnerSet
      metadata: {name: deploy, namespace: ci}
      spec:
        replicas: 3
        repository: example-org/shop
        image: registry.example.com/ci/runner:2.330.0
        containerMode: kubernetes
        serviceAccountName: deploy
        workVolumeClaimTemplate:
          storageClassName: fast
          accessModes: [ReadWriteOnce]
          resources: {requests: {storage: 10Gi}}
        serviceName: deploy
        selector: {matchLabels: {pool: deploy}}
        template:
          metadata: {labels: {pool: deploy}}
          spec:
            containers: [{name: runner}]
