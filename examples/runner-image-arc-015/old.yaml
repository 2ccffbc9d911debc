apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: linux
  namespace: ci
  labels:
    app.kubernetes.io/version: 0.15.1
spec:
  githubConfigUrl: https://github.example.com/example-org
  githubConfigSecret: github-auth
  maxRunners: 20
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: runner
          image: example.com/runner:1
          env:
            - name: CACHE
              value: 'on'
