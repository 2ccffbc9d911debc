{{- /* What the schema cannot say well. */}}
{{- define "poolwarden.checkValues" }}
  {{- if not .Values.module }}
    {{- fail "set module to the URL that `make push` prints: a module that cannot be pulled stops the whole PolicyServer" }}
  {{- end }}
  {{- range $setting, $value := dict "gate" "addOns.approval" "lookups" "addOns.lookups" }}
    {{- if hasKey (default dict $.Values.settings) $setting }}
      {{- fail (printf "settings.%s is set by the chart, for each policy; use %s" $setting $value) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* The systems to install, as JSON. The declared kinds make up one more. */}}
{{- define "poolwarden.systems" }}
  {{- $all := .Files.Get "systems.yaml" | fromYaml }}
  {{- $chosen := list }}
  {{- range $system := $all.builtIn }}
    {{- $isChosen := false }}
    {{- if kindIs "slice" $.Values.systems }}
      {{- $isChosen = has $system.id $.Values.systems }}
    {{- else }}
      {{- range $system.apis }}
        {{- $isChosen = or $isChosen ($.Capabilities.APIVersions.Has .) }}
      {{- end }}
    {{- end }}
    {{- if $isChosen }}
      {{- $chosen = append $chosen $system }}
    {{- end }}
  {{- end }}
  {{- with (default dict .Values.settings).kinds }}
    {{- include "poolwarden.declare" (dict "system" $all.declared "kinds" .) }}
    {{- $chosen = append $chosen $all.declared }}
  {{- end }}
  {{- if not $chosen }}
    {{- fail "nothing to guard: no system is chosen or served, and no kind is declared. `helm template` sees no cluster, so set systems for it" }}
  {{- end }}
  {{- toJson $chosen }}
{{- end }}

{{- /* Puts the declared kinds in the place of the stand-in. */}}
{{- define "poolwarden.declare" }}
  {{- $gated := list }}
  {{- $apis := list }}
  {{- range .kinds }}
    {{- $apis = append $apis (printf "%s/%s/%s" .group (first .versions) .kind) }}
    {{- if ne (toJson .gated) "false" }}
      {{- $gated = append $gated . }}
    {{- end }}
  {{- end }}
  {{- $_ := set .system "apis" $apis }}
  {{- range .system.base }}
    {{- include "poolwarden.repeatRules" (dict "holder" .spec "kinds" $.kinds) }}
  {{- end }}
  {{- range $addOn := .system.addOns }}
    {{- if and (eq $addOn.name "approval") (not $gated) }}
      {{- $_ := set $addOn "objects" list }}
      {{- $_ = set $addOn "spec" dict }}
    {{- else if eq $addOn.name "approval" }}
      {{- include "poolwarden.repeatLookups" (dict "spec" $addOn.spec "kinds" $.kinds) }}
    {{- end }}
    {{- range $addOn.objects }}
      {{- if eq .kind "ClusterRole" }}
        {{- include "poolwarden.repeatRules" (dict "holder" . "kinds" $.kinds) }}
      {{- else if eq .kind "ClusterAdmissionPolicy" }}
        {{- include "poolwarden.repeatRules" (dict "holder" .spec "kinds" $gated) }}
        {{- include "poolwarden.repeatOwners" (dict "spec" .spec "kinds" $gated) }}
      {{- end }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* The rule for namespaces stays once, if any kind has them. */}}
{{- define "poolwarden.repeatRules" }}
  {{- $rules := list }}
  {{- range $pattern := .holder.rules }}
    {{- range $.kinds }}
      {{- $rule := deepCopy $pattern }}
      {{- if not (has "namespaces" $rule.resources) }}
        {{- $_ := set $rule "apiGroups" (list .group) }}
        {{- $_ = set $rule "resources" (list (first $rule.resources | replace "standins" .plural)) }}
        {{- if $rule.apiVersions }}
          {{- $_ = set $rule "apiVersions" .versions }}
        {{- end }}
        {{- $rules = append $rules $rule }}
      {{- else if ne (toString .scope) "Cluster" }}
        {{- $rules = append $rules $rule }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $_ := set .holder "rules" (uniq $rules) }}
{{- end }}

{{- define "poolwarden.repeatLookups" }}
  {{- $words := list }}
  {{- $grants := list }}
  {{- range .kinds }}
    {{- $words = append $words (printf "%s.%s" .plural .group) }}
    {{- $grants = append $grants (dict "apiVersion" (printf "%s/%s" .group (first .versions)) "kind" .kind) }}
  {{- end }}
  {{- $_ := set .spec.settings "lookups" $words }}
  {{- $_ = set .spec "contextAwareResources" $grants }}
{{- end }}

{{- /* What a controller owns passes the gate, for each kind that says who that is. */}}
{{- define "poolwarden.repeatOwners" }}
  {{- $conditions := list }}
  {{- range $condition := .spec.matchConditions }}
    {{- if ne $condition.name "not-owned" }}
      {{- $conditions = append $conditions $condition }}
    {{- else }}
      {{- range $index, $kind := $.kinds }}
        {{- with and (kindIs "map" $kind.managed) $kind.managed.ownedBy }}
          {{- $expression := $condition.expression | replace "StandIn" $kind.kind | replace "owner.example.com" . }}
          {{- $conditions = append $conditions (dict "name" (printf "not-owned-%d" $index) "expression" $expression) }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- $_ := set .spec "matchConditions" $conditions }}
{{- end }}
