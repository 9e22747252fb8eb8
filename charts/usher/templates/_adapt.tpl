{{- /* Fits .object to the release. */ -}}
{{- define "usher.adapt" }}
  {{- $object := .object }}
  {{- $id := printf "%s/%s" $object.kind $object.metadata.name }}
  {{- $host := printf "usher-webhook.%s.svc" .namespace }}
  {{- if $object.metadata.namespace }}{{ $_ := set $object.metadata "namespace" .namespace }}{{ end }}

  {{- if eq $object.kind "CustomResourceDefinition" }}
    {{- /* Deleting a CRD would delete every resource of its kind, and all their children. */}}
    {{- $_ := merge $object.metadata (dict "annotations" (dict "helm.sh/resource-policy" "keep")) }}
  {{- else if eq $object.kind "Deployment" }}
    {{- include "usher.adaptDeployment" . }}
  {{- else if hasSuffix "RoleBinding" $object.kind }}
    {{- $_ := set (first $object.subjects) "namespace" .namespace }}
  {{- else if hasSuffix "WebhookConfiguration" $object.kind }}
    {{- include "usher.adaptWebhooks" . }}
  {{- else if eq $id "ClusterRole/usher-ca-bundle" }}
    {{- $names := list }}
    {{- range .kinds }}{{ $names = append $names (print "usher-" . $.suffix) }}{{ end }}
    {{- $_ := set (first $object.rules) "resourceNames" $names }}
  {{- else if eq $id "Certificate/usher-webhook" }}
    {{- $_ := set $object.spec "dnsNames" (list $host) }}
    {{- with .Values.certs.issuer }}{{ $_ := set $object.spec "issuerRef" . }}{{ end }}
  {{- else if hasPrefix "monitoring.coreos.com/" $object.apiVersion }}
    {{- $_ := merge $object.metadata.labels .Values.monitoring.labels }}
    {{- range $object.spec.endpoints }}{{ $_ := set .tlsConfig "serverName" $host }}{{ end }}
  {{- end }}
{{- end }}

{{- define "usher.adaptWebhooks" }}
  {{- if eq .Values.certs.mode "cert-manager" }}
    {{- $_ := set .object.metadata "annotations" (dict "cert-manager.io/inject-ca-from" (print .namespace "/usher-webhook")) }}
  {{- end }}
  {{- range $webhook := .object.webhooks }}
    {{- $_ := set $webhook.clientConfig.service "namespace" $.namespace }}
    {{- with $.Values.certs.caBundle }}{{ $_ := set $webhook.clientConfig "caBundle" (b64enc .) }}{{ end }}
    {{- with $.watched }}
      {{- $within := dict "key" "kubernetes.io/metadata.name" "operator" "In" "values" . }}
      {{- $_ := set $webhook "namespaceSelector" (dict "matchExpressions" (list $within)) }}
    {{- end }}
  {{- end }}
{{- end }}
