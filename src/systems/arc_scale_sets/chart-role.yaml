group: rbac.authorization.k8s.io
kind: Role
plural: roles
versions: [v1]
anyVersion: true

finalizers:
  - name: actions.github.com/cleanup-protection
    leak: an uninstall can remove this object while the controller still needs it, and the runner set then hangs
