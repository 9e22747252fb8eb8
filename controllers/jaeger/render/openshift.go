package render

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

func (r *renderer) collectorCertificate() string {
	return r.Names.Service(headlessService) + "-tls"
}

// caConfigMaps returns two empty ConfigMaps, which OpenShift fills with the CA certificates to trust. Those that
// jaeger-operator made have the same names and no owner reference, so they are adopted by their labels.
func (r *renderer) caConfigMaps() []plan.Object {
	if !r.OpenShift {
		return nil
	}
	trusted, service := r.Names.Plain("-trusted-ca"), r.Names.Plain("-service-ca")
	return []plan.Object{
		{AdoptLabelled: r.instanceLabels(), Manifest: corev1ac.ConfigMap(trusted, r.Names.Namespace).WithLabels(r.labels(trusted, "ca-configmap")).
			WithLabels(map[string]string{"config.openshift.io/inject-trusted-cabundle": "true"})},
		{AdoptLabelled: r.instanceLabels(), Manifest: corev1ac.ConfigMap(service, r.Names.Namespace).WithLabels(r.labels(service, "service-ca-configmap")).
			WithAnnotations(map[string]string{"service.beta.openshift.io/inject-cabundle": "true"})},
	}
}

func (r *renderer) mountCAs(pod *pod, container *corev1.Container) {
	if !r.OpenShift {
		return
	}
	trusted := configMapSource(r.Names.Plain("-trusted-ca"), corev1.KeyToPath{Key: "ca-bundle.crt", Path: "tls-ca-bundle.pem"})
	service := configMapSource(r.Names.Plain("-service-ca"), corev1.KeyToPath{Key: "service-ca.crt", Path: "service-ca.crt"})
	// The volumes are optional. OpenShift fills the ConfigMaps at once, but another cluster that merely has the Route
	// API never does.
	trusted.ConfigMap.Optional, service.ConfigMap.Optional = new(true), new(true)
	pod.mountIn(container, "trusted-ca", settings.TrustedCADir, trusted)
	pod.mountIn(container, "service-ca", settings.ServiceCADir, service)
	// Jaeger's image is based on Alpine, which does not look for certificates in that folder by itself.
	addEnv(container, corev1.EnvVar{Name: "SSL_CERT_DIR", Value: settings.TrustedCADir})
}

func (r *renderer) addOpenShiftFiles(pod *pod, process *settings.Process) {
	r.mountCAs(pod, &pod.main)
	serving := func(value options.Value) bool { return settings.Within(value.Text, settings.ServingCertDir) }
	if r.OpenShift && process.Receives() && slices.ContainsFunc(process.Options.Sorted(), serving) {
		pod.mount("serving-cert", settings.ServingCertDir, secretSource(r.collectorCertificate()))
	}
}
