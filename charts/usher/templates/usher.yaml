{{- /*
The chart has no manifests of its own. It loads the kustomize bases in config and makes
the same edits as cmd/install does for usher manifests; a test compares the two.
The named templates share one context, and change its objects in place.
*/ -}}
{{- $ctx := dict "Values" .Values "Files" .Files "Chart" .Chart "namespace" .Release.Namespace }}
{{- $_ := set $ctx "watched" (.Values.watchNamespaces | uniq | sortAlpha) }}
{{- $_ := set $ctx "suffix" (ternary (print "." .Release.Namespace) "" .Values.shard) }}
{{- include "usher.chooseKinds" $ctx }}
{{- include "usher.check" $ctx }}
{{- include "usher.load" $ctx }}
{{- range $ctx.objects }}
  {{- include "usher.adapt" (set $ctx "object" .) }}
{{- end }}
{{- if $ctx.watched }}
  {{- include "usher.confine" $ctx }}
{{- end }}
{{- include "usher.nameForCluster" $ctx }}
{{- range $ctx.objects }}
---
{{ toYaml . }}
{{- end }}
