sampled: 150
combined: 100

values:
  githubConfigUrl: [https://github.example.com/example-org/shop]
  restartPolicy: [Never, OnFailure]
  imagePullPolicy: [IfNotPresent]
  runnerGroup: [Default, release]
  minRunners: [1]
  vaultConfig:
    - type: azure_key_vault
      azureKeyVault: {url: "https://vault.example.com", tenantId: tenant, clientId: client, certificatePath: /etc/vault.pem}
  listenerTemplate: [{spec: {containers: [{name: listener}]}}]
  # The controller panics on these blocks unless they have annotations.
  autoscalingListener: &metadata [{labels: {team: ci}, annotations: {example.com/owner: ci}}]
  ephemeralRunnerMetadata: *metadata
  ephemeralRunnerSetMetadata: *metadata

entries:
  limits: &resources {cpu: ["2"], memory: [4Gi]}
  requests: *resources
  $.metadata.annotations: {actions.github.com/values-hash: [5be1c0de]}

bases:
  - name: plain
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: AutoscalingRunnerSet
      metadata:
        name: build
        namespace: ci
        labels: {app.kubernetes.io/version: 0.14.2}
      spec:
        githubConfigUrl: https://github.example.com/example-org
        githubConfigSecret: github
        template:
          spec:
            containers:
              - {name: runner, image: "registry.example.com/ci/runner:2.330.0", command: [/home/runner/run.sh]}
      status: {currentRunners: 5}

  - name: docker
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: AutoscalingRunnerSet
      metadata:
        name: images
        namespace: ci
        labels: {app.kubernetes.io/version: 0.14.2, team: platform}
        annotations: {actions.github.com/values-hash: 91f0c2ab47}
      spec:
        githubConfigUrl: https://github.example.com/example-org
        githubConfigSecret: github
        runnerGroup: builders
        minRunners: 2
        maxRunners: 30
        template:
          metadata: {labels: {pool: images}, annotations: {example.com/evict: "false"}}
          spec:
            restartPolicy: Never
            nodeSelector: {kubernetes.io/arch: amd64}
            tolerations: [{key: example.com/ci, operator: Exists}]
            initContainers:
              - name: dind
                image: registry.example.com/ci/dind:28.1
                args: [dockerd, --group=123]
                restartPolicy: Always
                securityContext: {privileged: true}
                startupProbe: {exec: {command: [docker, info]}, periodSeconds: 5}
            containers:
              - name: runner
                image: registry.example.com/ci/runner:2.330.0
                env: [{name: DOCKER_HOST, value: "unix:///run/docker.sock"}, {name: TZ, value: UTC}]
                resources: {requests: {cpu: "1", memory: 2Gi}, limits: {cpu: 4}}
                volumeMounts: [{name: work, mountPath: /home/runner/_work}]
            volumes: [{name: work, emptyDir: {}}]
      status: {currentRunners: 12}

  - name: behind-a-proxy
    object:
      apiVersion: actions.github.com/v1alpha1
      kind: AutoscalingRunnerSet
      metadata:
        name: release
        namespace: ci
        labels: {app.kubernetes.io/version: 0.14.2}
        annotations: {actions.github.com/values-hash: 07d3e8c155}
      spec:
        githubConfigUrl: https://github.example.com/example-org
        githubConfigSecret: github-app
        runnerScaleSetName: release-runners
        runnerScaleSetLabels: [linux, signed]
        maxRunners: 4
        proxy:
          https: {url: "http://proxy.example.com:3128", credentialSecretRef: proxy}
          noProxy: [.svc, .example.com]
        githubServerTLS:
          certificateFrom: {configMapKeyRef: {name: company-ca, key: ca.crt}}
        ephemeralRunnerMetadata: {labels: {team: release}, annotations: {example.com/owner: release}}
        listenerMetrics:
          gauges: {gha_busy_runners: {labels: [name, namespace]}}
        listenerTemplate:
          spec:
            containers:
              - {name: listener, resources: {requests: {cpu: 50m, memory: 64Mi}}}
        template:
          spec:
            serviceAccountName: release
            containers:
              - {name: runner, image: "registry.example.com/ci/runner:2.330.0"}
      status: {currentRunners: 3}
