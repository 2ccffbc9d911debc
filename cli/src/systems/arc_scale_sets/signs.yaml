# What ARC's controller shows of its work. tasks/status/signs.yaml explains the keys.

rolling:
  - kinds: &set [AutoscalingRunnerSet.actions.github.com]
    when: {is: [/status/phase, Pending]}
    says: the controller is applying a change

stuck:
  - kinds: *set
    when: {is: [/status/phase, Outdated]}
    says: GitHub refuses the version of its runners, so it takes no job until its image changes

calm:
  - kinds: *set
    when: {is: [/status/phase, Running]}
  # Releases before 0.14 have no phase.
  - kinds: *set
    when: {has: /status/currentRunners}

finalizers:
  - names: [autoscalingrunnerset.actions.github.com/finalizer]
    waitsFor: ARC to stop the listener, let running jobs end, and deregister at GitHub, which needs its Secret
    next: kubectl get ephemeralrunnersets,ephemeralrunners -n {namespace}

released:
  - finalizer: actions.github.com/cleanup-protection
    by: AutoscalingRunnerSet.actions.github.com
    annotations:
      actions.github.com/cleanup-github-secret-name: Secret
      actions.github.com/cleanup-kubernetes-mode-role-binding-name: RoleBinding
      actions.github.com/cleanup-kubernetes-mode-role-name: Role
      actions.github.com/cleanup-kubernetes-mode-service-account-name: ServiceAccount
      actions.github.com/cleanup-manager-role-binding: RoleBinding
      actions.github.com/cleanup-manager-role-name: Role
      actions.github.com/cleanup-no-permission-service-account-name: ServiceAccount
