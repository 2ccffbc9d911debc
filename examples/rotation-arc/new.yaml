# After a token rotation, the next write restarts the listener and no runner
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata:
  name: linux
  namespace: ci
  labels:
    app.kubernetes.io/version: 0.14.2
  annotations:
    poolwarden.io/track-credentials: restart
    poolwarden.io/credentials-hash: v1:github-auth=bafde89c.80778da80ede1846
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
