{{- /*
Replaces Usher's ClusterRoles in .objects with one Role in each watched namespace,
and one ClusterRole for the resources that have no namespace.
*/ -}}
{{- define "usher.confine" }}
  {{- $bindings := dict }}
  {{- range .objects }}
    {{- if eq .kind "ClusterRoleBinding" }}{{ $_ := set $bindings .metadata.name . }}{{ end }}
  {{- end }}
  {{- $kept := list }}
  {{- $rules := list }}
  {{- range .objects }}
    {{- if and (eq .kind "ClusterRole") (hasKey $bindings .metadata.name) }}
      {{- $rules = concat $rules .rules }}
    {{- else if ne .kind "ClusterRoleBinding" }}
      {{- $kept = append $kept . }}
    {{- end }}
  {{- end }}

  {{- $clusterScoped := (.Files.Get "config/rbac/scopes.yaml" | fromYaml).clusterScoped }}
  {{- range $namespace := prepend .watched "" }}
    {{- $own := list }}
    {{- range $rule := $rules }}
      {{- $resources := list }}
      {{- range $rule.resources }}
        {{- if eq (has (first (splitList "/" .)) $clusterScoped) (empty $namespace) }}{{ $resources = append $resources . }}{{ end }}
      {{- end }}
      {{- with $resources }}{{ $own = append $own (set (deepCopy $rule) "resources" .) }}{{ end }}
    {{- end }}

    {{- $kind := ternary "ClusterRole" "Role" (empty $namespace) }}
    {{- $binding := set (deepCopy $bindings.usher) "kind" (print $kind "Binding") }}
    {{- $_ := set $binding.roleRef "kind" $kind }}
    {{- with $namespace }}{{ $_ := set $binding.metadata "namespace" . }}{{ end }}
    {{- $role := dict "apiVersion" $binding.apiVersion "kind" $kind "metadata" $binding.metadata "rules" $own }}
    {{- $kept = concat $kept (list $role $binding) }}
  {{- end }}
  {{- $_ := set . "objects" $kept }}
{{- end }}
