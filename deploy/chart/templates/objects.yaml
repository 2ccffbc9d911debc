{{- /* Every object of the chosen systems and add-ons, taken from systems.yaml. */}}
{{- include "poolwarden.checkValues" . }}
{{- range $system := include "poolwarden.systems" . | fromJsonArray }}
  {{- $objects := $system.base }}
  {{- $addOns := list }}
  {{- range $system.addOns }}
    {{- if get $.Values.addOns .name }}
      {{- $objects = concat $objects .objects }}
      {{- $addOns = append $addOns . }}
    {{- end }}
  {{- end }}
  {{- range $object := $objects }}
    {{- $context := dict "object" $object "system" $system "addOns" $addOns "values" $.Values "served" $.Capabilities.APIVersions }}
    {{- if eq $object.kind "ClusterAdmissionPolicy" }}
      {{- include "poolwarden.fillPolicy" $context }}
    {{- else if eq $object.kind "ClusterRoleBinding" }}
      {{- include "poolwarden.fillBinding" $context }}
    {{- end }}
---
{{ toYaml $object }}
  {{- end }}
{{- end }}
