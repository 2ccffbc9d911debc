# A RunnerDeployment gets the selector that ARC assumes, and a hash
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerDeployment
metadata:
  name: builders
  namespace: ci
spec:
  replicas: 8
  template:
    metadata:
      labels:
        team: web
    spec:
      organization: example-org
      image: example.com/runner:1
      env:
        - name: CACHE
          value: 'on'
      resources:
        limits:
          cpu: '1'
          memory: 1Gi
