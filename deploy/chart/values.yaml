# Written by `make generate`. Do not edit.

# The module's URL. A chart that `make push` pushed knows it already.
module: ""

# A list of folder names of deploy/, or auto for those whose APIs the cluster serves.
systems: auto

# monitor only warns, and protect also fixes and denies. Kubewarden allows no way back.
mode: monitor

# For every policy, the gates too. Each kind under `kinds` is guarded as well.
settings: {}

# Each applies to the systems that have it.
addOns:
  # Adds the gates, which fail closed. Unless the settings say otherwise, 10 members need approval.
  approval: false
  # Lets Kubewarden's audit scanner read and judge the guarded kinds.
  audit: false
  # Lets the policies read the cluster, which includes getting any Secret.
  lookups: false

# The matchExpressions of every policy's namespaceSelector.
namespaceExpressions: []

# More matchConditions for the gates.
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
