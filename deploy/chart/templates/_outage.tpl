{{- /* CEL that is true if .subject fits one of .patterns, or nothing. */}}
{{- define "poolwarden.matchesAny" }}
  {{- $tests := list }}
  {{- range .patterns }}
    {{- if hasSuffix "*" . }}
      {{- $tests = append $tests (printf "%s.startsWith(%s)" $.subject (toRawJson (trimSuffix "*" .))) }}
    {{- else }}
      {{- $tests = append $tests (printf "%s == %s" $.subject (toRawJson .)) }}
    {{- end }}
  {{- end }}
  {{- join " || " $tests }}
{{- end }}

{{- /* CEL that is true for those whom the settings exempt, or nothing. It lets them pass an outage. */}}
{{- define "poolwarden.isExempt" }}
  {{- $tests := list }}
  {{- range prepend (default list .scopes) . }}
    {{- $who := list (include "poolwarden.matchesAny" (dict "subject" "request.userInfo.username" "patterns" .exemptUsers)) }}
    {{- with include "poolwarden.matchesAny" (dict "subject" "group" "patterns" .exemptGroups) }}
      {{- $who = append $who (printf "request.userInfo.?groups.orValue([]).exists(group, %s)" .) }}
    {{- end }}
    {{- $who = join " || " (compact $who) }}
    {{- $place := include "poolwarden.matchesAny" (dict "subject" "request.?namespace.orValue(\"\")" "patterns" .namespaces) }}
    {{- if $who }}
      {{- $tests = append $tests (ternary $who (printf "(%s) && (%s)" $place $who) (empty $place)) }}
    {{- end }}
  {{- end }}
  {{- join " || " $tests }}
{{- end }}
