package render

import (
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1ac "k8s.io/client-go/applyconfigurations/networking/v1"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/expose"
)

// exposure returns the objects that lead browsers to the two Services.
func (in instance) exposure() []plan.Object {
	switch in.Expose.Type {
	case v1alpha1.ExposeRoute:
		return []plan.Object{in.route(apicurito.UIName(in.Name), ""), in.route(apicurito.GeneratorName(in.Name), apiPath)}
	case v1alpha1.ExposeIngress:
		return []plan.Object{in.ingress()}
	case v1alpha1.ExposeHTTPRoute:
		return []plan.Object{in.httpRoute()}
	default:
		return nil
	}
}

func (in instance) exposureMeta(name string) expose.Meta {
	return expose.Meta{Name: name, Namespace: in.Namespace, Labels: appLabels(), Annotations: in.Expose.Annotations}
}

func (in instance) route(service, path string) plan.Object {
	route := expose.Route{Meta: in.exposureMeta(service), Host: in.Expose.Host, Path: path, Service: service}
	return plan.Object{Manifest: route.Manifest()}
}

// rules puts both components on one host. The UI must be served at /, because its page loads everything from there.
func (in instance) rules() []expose.Rule {
	return []expose.Rule{
		{Prefix: apiPath, Service: apicurito.GeneratorName(in.Name), Port: httpPort},
		{Prefix: "/", Service: apicurito.UIName(in.Name), Port: httpPort},
	}
}

func (in instance) httpRoute() plan.Object {
	route := expose.HTTPRoute{Meta: in.exposureMeta(apicurito.UIName(in.Name)), Parents: apicurito.Parents(in.Expose), Hosts: []string{in.Expose.Host}, Rules: in.rules()}
	return plan.Object{Manifest: route.Manifest()}
}

func (in instance) ingress() plan.Object {
	paths := networkingv1ac.HTTPIngressRuleValue()
	for _, rule := range in.rules() {
		backend := networkingv1ac.IngressServiceBackend().
			WithName(rule.Service).
			WithPort(networkingv1ac.ServiceBackendPort().WithNumber(rule.Port))
		paths.WithPaths(networkingv1ac.HTTPIngressPath().
			WithPath(rule.Prefix).
			WithPathType(networkingv1.PathTypePrefix).
			WithBackend(networkingv1ac.IngressBackend().WithService(backend)))
	}
	spec := networkingv1ac.IngressSpec().WithRules(networkingv1ac.IngressRule().WithHost(in.Expose.Host).WithHTTP(paths))
	if class := in.Expose.IngressClassName; class != "" {
		spec.WithIngressClassName(class)
	}
	// Nothing waits for the Secret: cert-manager makes it only once it sees this Ingress.
	if secret := in.Expose.TLSSecretName; secret != "" {
		spec.WithTLS(networkingv1ac.IngressTLS().WithHosts(in.Expose.Host).WithSecretName(secret))
	}
	return plan.Object{Manifest: networkingv1ac.Ingress(apicurito.UIName(in.Name), in.Namespace).
		WithLabels(appLabels()).
		WithAnnotations(in.Expose.Annotations).
		WithSpec(spec)}
}
