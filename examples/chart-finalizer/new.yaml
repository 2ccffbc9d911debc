# The chart's ServiceAccount gets back the finalizer that a pipeline stripped
apiVersion: v1
kind: ServiceAccount
metadata:
  name: linux-gha-rs-no-permission
  namespace: ci
  labels:
    actions.github.com/scale-set-name: linux
    actions.github.com/scale-set-namespace: ci
    app.kubernetes.io/part-of: gha-rs
    app.kubernetes.io/version: 0.14.2
    helm.sh/chart: gha-rs-0.14.2
