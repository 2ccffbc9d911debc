{{- /* Each of these changes .object in place, and prints nothing. */}}

{{- define "poolwarden.fillPolicy" }}
  {{- $spec := .object.spec }}
  {{- $role := get .object.metadata.labels "app.kubernetes.io/component" }}
  {{- $settings := default dict .values.settings }}

  {{- /* The add-on's threshold is for those whose settings do not say what the gate is to deny. */}}
  {{- $hasOwnTerms := false }}
  {{- range append (default list $settings.scopes) $settings }}
    {{- $hasOwnTerms = or $hasOwnTerms (hasKey . "approval") (hasKey . "freeze") }}
  {{- end }}
  {{- range .addOns }}
    {{- if and (eq (default $role .role) $role) (not (and $hasOwnTerms (eq .name "approval"))) }}
      {{- $_ := mergeOverwrite $spec (deepCopy .spec) }}
    {{- end }}
  {{- end }}

  {{- range $key, $value := omit $settings "kinds" }}
    {{- $_ := set $spec.settings $key $value }}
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
  {{- if and (eq $role "approval-gate") .values.gateConditions }}
    {{- $_ = set $spec "matchConditions" (concat $spec.matchConditions .values.gateConditions) }}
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
