# The object of the label edit and the image edit: a runner scale set with Docker in Docker, with
# the fields that ARC's chart gives it. The benchmark adds what the API server and poolwarden add.
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: linux-builders
  namespace: ci-runners
  labels:
    actions.github.com/scale-set-name: linux-builders
    actions.github.com/scale-set-namespace: ci-runners
    app.kubernetes.io/component: autoscaling-runner-set
    app.kubernetes.io/instance: linux-builders
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: linux-builders
    app.kubernetes.io/part-of: gha-rs
    app.kubernetes.io/version: 0.14.2
    helm.sh/chart: gha-rs-0.14.2
  annotations:
    actions.github.com/cleanup-github-secret-name: linux-builders-gha-rs-github-secret
    actions.github.com/cleanup-manager-role-binding: linux-builders-gha-rs-manager
    actions.github.com/cleanup-manager-role-name: linux-builders-gha-rs-manager
    actions.github.com/cleanup-no-permission-service-account-name: linux-builders-gha-rs-no-permission
    actions.github.com/values-hash: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcde
spec:
  githubConfigUrl: https://github.example.com/shop
  githubConfigSecret: linux-builders-gha-rs-github-secret
  template:
    spec:
      serviceAccountName: linux-builders-gha-rs-no-permission
      restartPolicy: Never
      volumes:
        - {name: work, emptyDir: {}}
        - {name: docker-socket, emptyDir: {}}
        - {name: externals, emptyDir: {}}
      initContainers:
        - name: copy-externals
          image: registry.example.com/ci/runner:2.329.0
          command: [cp]
          args: [--recursive, /home/runner/externals/., /mnt/externals]
          volumeMounts:
            - {name: externals, mountPath: /mnt/externals}
        - name: dind
          image: registry.example.com/ci/docker:28-dind
          restartPolicy: Always
          args: [dockerd, "--host=unix:///run/docker/docker.sock", "--group=$(SOCKET_GROUP)"]
          env:
            - {name: SOCKET_GROUP, value: "123"}
          securityContext: {privileged: true}
          startupProbe:
            exec: {command: [docker, version]}
            initialDelaySeconds: 0
            periodSeconds: 2
            failureThreshold: 60
          volumeMounts:
            - &work {name: work, mountPath: /home/runner/_work}
            - &socket {name: docker-socket, mountPath: /run/docker}
            - {name: externals, mountPath: /home/runner/externals}
      containers:
        - name: runner
          image: registry.example.com/ci/runner:2.329.0
          command: [/home/runner/run.sh]
          env:
            - {name: DOCKER_HOST, value: "unix:///run/docker/docker.sock"}
            - {name: RUNNER_WAIT_FOR_DOCKER_IN_SECONDS, value: "180"}
          volumeMounts: [*work, *socket]
