package main

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/usher-operator/usher/cmd/install"
)

// ruleSource is a folder of config whose ClusterRoles Usher holds, and the conditions under which it is installed.
type ruleSource struct {
	folder     string
	conditions []string
}

// confinedRoles makes the template of the roles that Usher has with watched namespaces.
func (g generator) confinedRoles() (string, error) {
	clusterResources, err := g.clusterScopedResources()
	if err != nil {
		return "", err
	}
	sources := []ruleSource{{folder: "rbac"}}
	for _, kind := range g.confinableKinds() {
		sources = append(sources, ruleSource{"kinds/" + kind, []string{serves(kind)}})
	}
	sources = append(sources, ruleSource{"selfsigned", []string{isSelfSigned}})

	var clusterRules, namespaceRules strings.Builder
	for _, source := range sources {
		manifests, err := g.readManifests(source.folder)
		if err != nil {
			return "", err
		}
		rules, err := install.GrantedRules(objectsOf(manifests))
		if err != nil {
			return "", err
		}
		forCluster, forNamespace := install.SplitRules(rules, clusterResources)
		clusterRules.WriteString(source.format(forCluster))
		namespaceRules.WriteString(source.format(forNamespace))
	}

	return `{{- /*
With watchNamespaces, these take the place of Usher's own ClusterRoles. One ClusterRole keeps the rules
for resources that have no namespace, and every other rule is in a Role in each watched namespace.
*/ -}}
{{- if .Values.watchNamespaces }}
` + roleAndBinding("ClusterRole", withShardSuffix(install.CoreRole), "", clusterRules.String()) +
		"{{- range $namespace := " + watchedNamespaces + " }}\n---\n" +
		roleAndBinding("Role", install.CoreRole, "\n  namespace: {{ quote $namespace }}", namespaceRules.String()) +
		"{{- end }}\n{{- end }}\n", nil
}

func (s ruleSource) format(rules []rbacv1.PolicyRule) string {
	if len(rules) == 0 {
		return ""
	}
	list := func(words []string) string { return "[" + strings.Join(quoted(words), ", ") + "]" }
	var lines []string
	for _, rule := range rules {
		lines = append(lines, "- apiGroups: "+list(rule.APIGroups), "  resources: "+list(rule.Resources))
		switch {
		case s.folder == "selfsigned" && slices.Contains(rule.Resources, "validatingwebhookconfigurations"):
			lines = append(lines, indented(webhookConfigurationNames, 2)...)
		case len(rule.ResourceNames) > 0:
			lines = append(lines, "  resourceNames: "+list(rule.ResourceNames))
		}
		lines = append(lines, "  verbs: "+list(rule.Verbs))
	}
	// Inside a range, only $ still reaches the values.
	return strings.ReplaceAll(onlyIf(s.conditions, strings.Join(lines, "\n")+"\n"), " .Values.", " $.Values.")
}

func roleAndBinding(kind, name, namespaceLine, rules string) string {
	metadata := `metadata:
  name: ` + name + namespaceLine + `
  labels:
    app.kubernetes.io/name: usher`
	return `apiVersion: rbac.authorization.k8s.io/v1
kind: ` + kind + `
` + metadata + `
rules:
` + rules + `---
apiVersion: rbac.authorization.k8s.io/v1
kind: ` + kind + `Binding
` + metadata + `
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ` + kind + `
  name: ` + name + `
subjects:
- kind: ServiceAccount
  name: usher
  namespace: {{ $.Release.Namespace | quote }}
`
}
