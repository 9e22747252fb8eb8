{{- /* Sets .kinds, in the order in which Usher registers them. */ -}}
{{- define "usher.chooseKinds" }}
  {{- $wanted := .Values.kinds | default (ternary (list "jaeger" "collector" "apicurito") (list "jaeger" "apicurito") (empty .watched)) }}
  {{- $kinds := list }}
  {{- range list "jaeger" "collector" "apicurito" "addon" }}
    {{- if has . $wanted }}{{ $kinds = append $kinds . }}{{ end }}
  {{- end }}
  {{- $_ := set . "kinds" $kinds }}
{{- end }}

{{- /* Refuses the combinations that values.schema.json cannot explain. */ -}}
{{- define "usher.check" }}
  {{- $certs := .Values.certs }}
  {{- if and .watched (has "collector" .kinds) }}
    {{- fail "kinds: collector is cluster-wide and cannot run with watchNamespaces: leave one of the two out" }}
  {{- else if and .Values.shard (not .watched) }}
    {{- fail "shard: it would serve the namespaces of every other shard too: give it its own with watchNamespaces" }}
  {{- else if and $certs.issuer (ne $certs.mode "cert-manager") }}
    {{- fail (printf "certs.issuer: certs.mode %s uses no issuer: leave one of the two out" $certs.mode) }}
  {{- else if and $certs.caBundle (ne $certs.mode "secret") }}
    {{- fail (printf "certs.caBundle: certs.mode %s publishes its own CA: set the mode to secret, or leave the bundle out" $certs.mode) }}
  {{- else if and $certs.caBundle (or (contains "PRIVATE KEY" $certs.caBundle) (not (contains "BEGIN CERTIFICATE" $certs.caBundle))) }}
    {{- fail "certs.caBundle: give PEM with BEGIN CERTIFICATE blocks and no private key" }}
  {{- else if ne (values .Values.ports | toStrings | uniq | len) 3 }}
    {{- fail "ports: give webhook, metrics and health each its own port" }}
  {{- end }}
  {{- range .Values.extraArgs }}
    {{- if regexMatch "^--(kinds|watch-namespaces|namespace|certs|cert-dir|[a-z-]+-bind-address)(=|$)" . }}
      {{- fail (printf "extraArgs: other objects depend on %s: use the chart's own value for it" .) }}
    {{- end }}
  {{- end }}
{{- end }}

{{- /* Sets .objects. */ -}}
{{- define "usher.load" }}
  {{- $sources := list "rbac/*.yaml" }}
  {{- range .kinds }}{{ $sources = append $sources (printf "kinds/%s/*.yaml" .) }}{{ end }}
  {{- if eq .Values.certs.mode "self-signed" }}
    {{- $sources = append $sources "selfsigned/*.yaml" }}
  {{- else if eq .Values.certs.mode "cert-manager" }}
    {{- $sources = append $sources (ternary "certmanager/*.yaml" "certmanager/certificate.yaml" (empty .Values.certs.issuer)) }}
  {{- end }}
  {{- if .Values.monitoring.serviceMonitor }}{{ $sources = append $sources "monitoring/service-monitor.yaml" }}{{ end }}
  {{- if .Values.monitoring.alerts }}{{ $sources = append $sources "monitoring/alerts.yaml" }}{{ end }}

  {{- $skipped := ternary (list "Namespace") (list "Namespace" "CustomResourceDefinition") .Values.crds.install }}
  {{- $objects := list }}
  {{- range $source := append $sources "manager/*.yaml" }}
    {{- range $path, $_ := $.Files.Glob (print "config/" $source) }}
      {{- range splitList "\n---\n" ($.Files.Get $path) }}
        {{- $object := fromYaml . }}
        {{- with $object.Error }}{{ fail (printf "%s: %s" $path .) }}{{ end }}
        {{- if and $object.kind (not (has $object.kind $skipped)) }}{{ $objects = append $objects $object }}{{ end }}
      {{- end }}
    {{- end }}
  {{- end }}
  {{- if not $objects }}{{ fail "the chart's config folder is empty: it is a symbolic link, so check the repository out with links" }}{{ end }}
  {{- $_ := set . "objects" $objects }}
{{- end }}
