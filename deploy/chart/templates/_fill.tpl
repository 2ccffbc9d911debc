{{- /* Each of these changes .object in place, and prints nothing. */}}

{{- define "poolwarden.fillPolicy" }}
  {{- $spec := .object.spec }}
  {{- $role := get .object.metadata.labels "app.kubernetes.io/component" }}
  {{- $settings := default dict .values.settings }}

  {{- range .addOns }}
    {{- if has $role .roles }}
      {{- $_ := mergeOverwrite $spec (deepCopy .spec) }}
    {{- end }}
  {{- end }}

  {{- range $key, $value := omit $settings "kinds" }}
    {{- if not (kindIs "invalid" $value) }}
      {{- $_ := set $spec.settings $key $value }}
    {{- end }}
  {{- end }}
  {{- /* Settings are read with every request, so a policy gets only the kinds that it sees. */}}
  {{- $kinds := list }}
  {{- range $kind := $settings.kinds }}
    {{- $isSeen := false }}
    {{- range $.system.apis }}
      {{- $isSeen = or $isSeen (and (hasPrefix (printf "%s/" $kind.group) .) (or (eq (base .) $kind.kind) (contains "*" .))) }}
    {{- end }}
    {{- if $isSeen }}
      {{- $kinds = append $kinds $kind }}
    {{- end }}
  {{- end }}
  {{- with $kinds }}
    {{- $_ := set $spec.settings "kinds" . }}
  {{- end }}

  {{- $_ := set $spec "module" .values.module }}
  {{- $_ = set $spec "mode" (default "monitor" .values.mode) }}
  {{- $_ = set $spec "policyServer" .values.kubewarden.policyServer }}
  {{- with .values.namespaceExpressions }}
    {{- $_ = set $spec "namespaceSelector" (dict "matchExpressions" .) }}
  {{- end }}
  {{- if eq $role "approval-gate" }}
    {{- include "poolwarden.fillGate" . }}
  {{- end }}
  {{- if and $spec.backgroundAudit (ne .system.id "declared") }}
    {{- include "poolwarden.scanServedVersions" . }}
  {{- end }}
{{- end }}

{{- define "poolwarden.fillGate" }}
  {{- $spec := .object.spec }}
  {{- $conditions := $spec.matchConditions }}
  {{- with include "poolwarden.isExempt" (default dict .values.settings) }}
    {{- $conditions = append $conditions (dict "name" "not-exempt" "expression" (printf "!(%s)" .)) }}
  {{- end }}
  {{- $_ := set $spec "matchConditions" (concat $conditions (default list .values.gateConditions)) }}
  {{- /* A gate that fails closed would refuse writes in an outage, whatever its mode. */}}
  {{- if ne $spec.mode "protect" }}
    {{- $_ = set $spec "failurePolicy" "Ignore" }}
  {{- end }}
{{- end }}

{{- /* The audit scanner gives up on a policy that names a version which the cluster does not serve. */}}
{{- define "poolwarden.scanServedVersions" }}
  {{- range $rule := .object.spec.rules }}
    {{- if and (has "CREATE" $rule.operations) (not (has "*" $rule.resources)) }}
      {{- range reverse $.system.apis }}
        {{- if and (hasPrefix (printf "%s/" (first $rule.apiGroups)) .) ($.served.Has (dir .)) }}
          {{- $_ := set $rule "apiVersions" (list (base (dir .))) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- define "poolwarden.fillBinding" }}
  {{- $kubewarden := .values.kubewarden }}
  {{- $accounts := dict "policy-server" $kubewarden.policyServerAccount "audit-scanner" $kubewarden.auditScannerAccount }}
  {{- range .object.subjects }}
    {{- $_ := set . "namespace" $kubewarden.namespace }}
    {{- $_ = set . "name" (get $accounts .name) }}
  {{- end }}
{{- end }}
