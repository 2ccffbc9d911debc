writtenByOthers:
  - app.kubernetes.io/managed-by
  - argocd.argoproj.io/instance
  - argocd.argoproj.io/tracking-id
  - helm.toolkit.fluxcd.io/*
  - kustomize.toolkit.fluxcd.io/name
  - kustomize.toolkit.fluxcd.io/namespace
  - meta.helm.sh/*
