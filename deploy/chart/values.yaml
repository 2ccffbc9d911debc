# Written by `make generate`. Do not edit.

# The module's URL. A chart that `make push` pushed knows it already.
module: ""

# A list of folder names of deploy/, or auto for those whose APIs the cluster serves.
systems: auto

# monitor only warns, and protect also fixes and denies. Kubewarden allows no way back.
mode: monitor

# For every policy, the gate policies too. Each kind under `kinds` is guarded as well.
settings: {}

# Each applies to the systems that have it.
addOns:
  # Asks for approval from 10 members up, unless settings.approval says otherwise. Adds the gate policies, which fail closed under protect, and lookups of pools.
  approval: false
  # Lets Kubewarden's audit scanner report faults in stored objects. This is no audit trail: approvals are in the API server's audit log.
  audit: false
  # Lets the policies read the cluster, which includes getting any Secret.
  lookups: false

# The matchExpressions of every policy's namespaceSelector.
namespaceExpressions: []

# More matchConditions for the gate policies. The exempt users and groups need none.
gateConditions: []

# Where Kubewarden is. The defaults are those of its charts.
kubewarden:
  # The PolicyServer that runs the policies. It cannot be changed later.
  policyServer: default
  # The namespace of the next two.
  namespace: kubewarden
  # The ServiceAccount that makes the lookups.
  policyServerAccount: policy-server
  # The ServiceAccount of the audit scanner.
  auditScannerAccount: audit-scanner
