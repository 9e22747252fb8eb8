{{- define "usher.adaptDeployment" }}
  {{- $values := .Values }}
  {{- $spec := .object.spec }}
  {{- $pod := $spec.template.spec }}
  {{- $container := first $pod.containers }}
  {{- $_ := set $spec "replicas" $values.replicas }}
  {{- $_ := set $container "image" (printf "%s:%s" $values.image.repository ($values.image.tag | default .Chart.AppVersion)) }}
  {{- $_ := set $container "env" (concat $container.env $values.env) }}
  {{- include "usher.setArgs" (set . "container" $container) }}
  {{- range $container.ports }}{{ $_ := set . "containerPort" (get $values.ports .name) }}{{ end }}
  {{- range $values.imagePullSecrets }}
    {{- $_ := set $pod "imagePullSecrets" (append ($pod.imagePullSecrets | default list) (dict "name" .)) }}
  {{- end }}

  {{- if eq $values.certs.mode "self-signed" }}
    {{- range $pod.volumes }}{{ if eq .name "tls" }}{{ $_ := set $pod "volumes" (without $pod.volumes .) }}{{ end }}{{ end }}
    {{- range $container.volumeMounts }}{{ if eq .name "tls" }}{{ $_ := set $container "volumeMounts" (without $container.volumeMounts .) }}{{ end }}{{ end }}
  {{- end }}
  {{- if $values.hostNetwork }}
    {{- $_ := merge $pod (dict "hostNetwork" true "dnsPolicy" "ClusterFirstWithHostNet") }}
    {{- /* Two pods cannot share a node's ports, so a surge would need a spare node. */}}
    {{- $_ := set $spec.strategy "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1) }}
  {{- end }}

  {{- $_ := mergeOverwrite $container.resources $values.resources }}
  {{- $_ := mergeOverwrite $pod.nodeSelector $values.nodeSelector }}
  {{- $_ := merge $spec.template.metadata.labels $values.podLabels }}
  {{- with $values.podAnnotations }}{{ $_ := set $spec.template.metadata "annotations" . }}{{ end }}
  {{- range $field := list "affinity" "tolerations" "priorityClassName" }}
    {{- with get $values $field }}{{ $_ := set $pod $field . }}{{ end }}
  {{- end }}
{{- end }}

{{- /* Fills in the values of .container's arguments and adds the optional ones. */ -}}
{{- define "usher.setArgs" }}
  {{- $ports := .Values.ports }}
  {{- $settings := dict
    "--kinds" (join "," .kinds)
    "--certs" .Values.certs.mode
    "--webhook-bind-address" (printf ":%d" (int $ports.webhook))
    "--metrics-bind-address" (printf ":%d" (int $ports.metrics))
    "--health-probe-bind-address" (printf ":%d" (int $ports.health)) }}
  {{- $args := list }}
  {{- range .container.args }}
    {{- $flag := first (splitList "=" .) }}
    {{- $args = append $args (ternary (printf "%s=%s" $flag (get $settings $flag)) . (hasKey $settings $flag)) }}
  {{- end }}
  {{- with .watched }}{{ $args = append $args (print "--watch-namespaces=" (join "," .)) }}{{ end }}
  {{- $_ := set .container "args" (concat $args .Values.extraArgs) }}
{{- end }}
