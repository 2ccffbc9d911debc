apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerDeployment
metadata: {name: site}
spec:
  template:
    spec: {repository: example/site}
