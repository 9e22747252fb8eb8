package podspec

import (
	"slices"
	"strings"
)

// Power is what a pod gains from a label or an annotation. Kubelets, container runtimes,
// network plugins and other programs' webhooks act on some of them with rights of their own.
type Power int

const (
	// NoPower is for a key that only describes the pod, and for a value that asks for nothing.
	NoPower Power = iota
	// Privilege is for a key that changes how the pod is confined, scheduled or attached to networks.
	Privilege
	// Identity is for a key that gives the pod a credential, or a container that may hold one.
	Identity
)

// powers lists the keys that grant power. An entry that ends in a slash is a domain, and covers its subdomains.
// Any other entry is the start of a key. docs/security.md names these programs, so keep the two in step.
var powers = map[Power][]string{
	Privilege: {
		// Kubernetes and OpenShift.
		"security.beta.kubernetes.io/", "security.alpha.kubernetes.io/", "scheduler.alpha.kubernetes.io/", "kubernetes.io/config.",
		"openshift.io/scc", "openshift.io/required-scc", "workload.openshift.io/",
		// Container runtimes.
		"io.kubernetes.cri", "crio.io/", "io.containerd.", "io.katacontainers.", "dev.gvisor.", "run.oci.", "cdi.k8s.io/", "nri.io/",
		// Network plugins.
		"cni.cncf.io/", "multus-cni.io/", "cni.projectcalico.org/", "k8s.ovn.org/", "ovn.kubernetes.io/", "vpc.amazonaws.com/",
		"io.cilium.no-track-port", "io.cilium.proxy-visibility", "policy.cilium.io/", "ipam.cilium.io/",
		"networking.gke.io/interfaces", "networking.gke.io/default-interface",
	},
	Identity: {
		// Service meshes and other injectors of containers.
		"istio.io/", "linkerd.io/", "consul.hashicorp.com/", "kuma.io/", "openservicemesh.io/", "appmesh.k8s.aws/", "dapr.io/",
		"sidecar.opentelemetry.io/", "instrumentation.opentelemetry.io/", "telepresence.io/", "telepresence.getambassador.io/",
		// Secret stores.
		"vault.hashicorp.com/", "vault.security.banzaicloud.io/", "openbao.org/", "conjur.org/", "operator.1password.io/", "akeyless/",
		// Workload and cloud identities.
		"spiffe.io/", "iam.amazonaws.com/", "eks.amazonaws.com/", "azure.workload.identity/", "aadpodidbinding",
		"iam.gke.io/", "gke-gcsfuse/", "pod-identity.alibabacloud.com/",
	},
}

// powerless lists the keys that match powers, but only size a sidecar, name the workload or describe a Service.
var powerless = []string{
	"sidecar.istio.io/proxyCPU", "sidecar.istio.io/proxyCPULimit", "sidecar.istio.io/proxyMemory", "sidecar.istio.io/proxyMemoryLimit",
	"service.istio.io/canonical-name", "service.istio.io/canonical-revision", "networking.istio.io/exportTo", "prometheus.istio.io/merge-metrics",
	"config.linkerd.io/proxy-cpu-request", "config.linkerd.io/proxy-cpu-limit", "config.linkerd.io/proxy-memory-request", "config.linkerd.io/proxy-memory-limit",
	"eks.amazonaws.com/compute-type",
}

// switches lists the keys that turn an injection on or off.
var switches = []string{
	"sidecar.istio.io/inject", "istio.io/dataplane-mode", "linkerd.io/inject", "consul.hashicorp.com/connect-inject",
	"kuma.io/sidecar-injection", "openservicemesh.io/sidecar-injection", "appmesh.k8s.aws/sidecarInjectorWebhook", "dapr.io/enabled",
	"sidecar.opentelemetry.io/inject", "vault.hashicorp.com/agent-inject", "openbao.org/agent-inject", "azure.workload.identity/use", "gke-gcsfuse/volumes",
}

// PowerOf says what a pod gains from one label or annotation.
func PowerOf(key, value string) Power {
	// An injector may paste a value into its template, where quotes and line breaks could add fields.
	isPlain := !strings.ContainsAny(value, "\"'\\{}[]:\n\r")
	isDefaultProfile := IsProfile(key) && (value == "runtime/default" || value == "docker/default")
	if slices.Contains(powerless, key) && isPlain || isDefaultProfile || SwitchesOff(key, value) {
		return NoPower
	}
	// An annotation's domain may have capitals, and its reader may ignore case.
	key = strings.ToLower(key)
	domain, _, prefixed := strings.Cut(key, "/")
	matches := func(entry string) bool {
		if parent, isDomain := strings.CutSuffix(entry, "/"); isDomain {
			return prefixed && (domain == parent || strings.HasSuffix(domain, "."+parent))
		}
		return strings.HasPrefix(key, entry)
	}
	for _, power := range []Power{Identity, Privilege} {
		if slices.ContainsFunc(powers[power], matches) {
			return power
		}
	}
	return NoPower
}

// SwitchesOff reports whether a label or an annotation turns an injection off. An empty value stands for an absent key.
func SwitchesOff(key, value string) bool {
	isSwitch := slices.Contains(switches, key) || strings.HasPrefix(key, "instrumentation.opentelemetry.io/inject-")
	return isSwitch && slices.Contains([]string{"", "false", "disabled", "none", "no", "off"}, strings.ToLower(value))
}

// IsProfile reports whether an annotation picks an AppArmor or a seccomp profile.
func IsProfile(key string) bool {
	return strings.Contains(key, "apparmor.security.beta.kubernetes.io/") || strings.Contains(key, "seccomp.security.alpha.kubernetes.io/")
}
