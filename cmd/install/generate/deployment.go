package main

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/usher-operator/usher/cmd/install"
)

const (
	containerName     = "usher"
	mountsCertificate = `ne .Values.certs.mode "self-signed"`
)

func parameterizeDeployment(spec field) {
	// A null leaves the number to Kubernetes. int would turn it into 0, and nothing would answer the webhooks.
	spec.at("replicas").set("{{ toYaml .Values.replicas }}")
	spec.at("strategy", "rollingUpdate").replaceIf(".Values.hostNetwork", `
# Two pods cannot share a node's ports, so a surge would need a spare node.
rollingUpdate:
  maxSurge: 0
  maxUnavailable: 1`)
	addLabels(spec.at("template", "metadata", "labels"), ".Values.podLabels")
	spec.at("template", "metadata").add(optional("annotations", ".Values.podAnnotations"))
	parameterizePod(spec.at("template", "spec"))
	parameterizeContainer(spec.at("template", "spec", "containers", containerName))
}

func parameterizePod(pod field) {
	mergeValue(pod.at("nodeSelector"))
	pod.at("volumes", install.TLSVolume).onlyIf(mountsCertificate)
	pod.at("volumes").add(addAll(".Values.extraVolumes"))
	pod.add(`
{{- with .Values.imagePullSecrets }}
imagePullSecrets:
{{- range . }}
- name: {{ quote . }}
{{- end }}
{{- end }}
{{- if .Values.hostNetwork }}
hostNetwork: true
dnsPolicy: ClusterFirstWithHostNet
{{- end }}
{{- with .Values.priorityClassName }}
priorityClassName: {{ quote . }}
{{- end }}`)
	pod.add(optional("affinity", ".Values.affinity"))
	pod.add(optional("tolerations", ".Values.tolerations"))
}

func parameterizeContainer(container field) {
	container.at("image").set(`{{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}`)

	args := container.at("args")
	args.at("--kinds").set(`{{ print "--kinds=" (include "usher.kinds" $) | quote }}`)
	args.at("--certs").set(`{{ print "--certs=" .Values.certs.mode | quote }}`)
	for port, flag := range install.PortFlags {
		number := "{{ int .Values.ports." + port + " }}"
		args.at(flag).set(flag + "=:" + number)
		container.at("ports", port, "containerPort").set(number)
	}
	args.add(`
{{- with ` + watchedNamespaces + ` }}
- {{ print "--watch-namespaces=" (join "," .) | quote }}
{{- end }}`)
	args.add(addAll(".Values.extraArgs"))

	// A variable of the user's replaces Usher's own of the same name, because server-side apply refuses a name that comes twice.
	for _, variable := range container.at("env").children() {
		variable.onlyIf(fmt.Sprintf(`not (has %q (include "usher.envNames" $ | splitList ","))`, variable.name()))
	}
	container.at("env").add(addAll(".Values.env"))
	mergeValue(container.at("resources"))
	container.at("volumeMounts", install.TLSVolume).onlyIf(mountsCertificate)
	container.at("volumeMounts").add(addAll(".Values.extraVolumeMounts"))
}

// mergeValue merges the chart's value of the same name into a field. deploymentDefaults defines what it is merged into.
// The defaults cannot move to values.yaml, because helm upgrade --reuse-values ignores the new chart's values.yaml.
func mergeValue(f field) {
	if !f.missing {
		f.replace(fmt.Sprintf(`%[1]s:
  {{- mergeOverwrite (include "usher.default.%[1]s" $ | fromYaml) .Values.%[1]s | toYaml | nindent 2 }}`, f.name()))
	}
}

// deploymentDefaults defines, as named templates, the parts of the Deployment that values are merged into or checked against.
func deploymentDefaults(m *manifest) (string, error) {
	pod := m.at("spec", "template", "spec")
	container := pod.at("containers", containerName)

	var text strings.Builder
	text.WriteString("{{- /* The values of the same names are merged into these. */ -}}\n")
	for _, f := range []field{container.at("resources"), pod.at("nodeSelector")} {
		if f.missing {
			continue
		}
		fmt.Fprintf(&text, "{{- define \"usher.default.%s\" }}\n", f.name())
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(2)
		if err := encoder.Encode(f.value); err != nil {
			return "", err
		}
		if err := encoder.Close(); err != nil {
			return "", err
		}
		text.WriteString("{{- end }}\n\n")
	}

	var paths []string
	for _, mount := range container.at("volumeMounts").children() {
		paths = append(paths, mount.at("mountPath").value.Value)
	}
	text.WriteString("{{- /* extraVolumes and extraVolumeMounts must keep clear of these. */ -}}\n")
	text.WriteString(defineList("usher.ownVolumes", namesOf(pod.at("volumes"))))
	text.WriteString(defineList("usher.ownMountPaths", paths))
	return text.String(), nil
}
