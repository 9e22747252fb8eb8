{{- /*
The files in this folder are written by hand. make generate writes the folders beside them
from the kustomize bases in config, so that the chart installs the same objects as usher manifests.
*/ -}}

{{- /* The kinds to serve, joined by commas, in the order in which Usher registers them. */ -}}
{{- define "usher.kinds" }}
  {{- $defaults := include "usher.defaultKinds" . }}
  {{- if .Values.watchNamespaces }}
    {{- $defaults = include "usher.defaultKindsWhenWatching" . }}
  {{- end }}
  {{- $wanted := .Values.kinds | default (splitList "," $defaults) }}
  {{- $kinds := list }}
  {{- range include "usher.allKinds" . | splitList "," }}
    {{- if has . $wanted }}{{ $kinds = append $kinds . }}{{ end }}
  {{- end }}
  {{- join "," $kinds }}
{{- end }}

{{- /* A shard's ClusterRoles and webhook configurations end in its namespace, so that shards can share a cluster. */ -}}
{{- define "usher.shardSuffix" }}
  {{- if .Values.shard }}.{{ .Release.Namespace }}{{ end }}
{{- end }}

{{- /* The names of the variables in the value env, each followed by a comma. */ -}}
{{- define "usher.envNames" }}
  {{- range .Values.env }}{{ .name }},{{ end }}
{{- end }}
