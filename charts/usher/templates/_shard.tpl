{{- /* Adds .suffix to the names of the cluster-scoped objects in .objects. The CRDs are shared by all shards. */ -}}
{{- define "usher.nameForCluster" }}
  {{- range .objects }}
    {{- if or (hasPrefix "ClusterRole" .kind) (hasSuffix "WebhookConfiguration" .kind) }}
      {{- $_ := set . "metadata" (set (deepCopy .metadata) "name" (print .metadata.name $.suffix)) }}
    {{- end }}
    {{- if eq .kind "ClusterRoleBinding" }}{{ $_ := set .roleRef "name" (print .roleRef.name $.suffix) }}{{ end }}
  {{- end }}
{{- end }}
