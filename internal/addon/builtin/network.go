package builtin

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/expose"
	"github.com/usher-operator/usher/internal/podspec"
)

func (c *checker) port(number int32, protocol corev1.Protocol, path *field.Path, name string) {
	if len(validation.IsValidPortNum(int(number))) > 0 {
		c.add(field.Invalid(path.Child(name), number, "use a port from 1 to 65535"))
	}
	oneOf(c, protocol, path.Child("protocol"), corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
}

func (c *checker) service(spec *corev1.ServiceSpec) {
	oneOf(c, spec.Type, specPath.Child("type"), corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeExternalName)
	c.add(podspec.ValidateLabels(spec.Selector, specPath.Child("selector"))...)
	headless := spec.ClusterIP == corev1.ClusterIPNone || len(spec.ClusterIPs) > 0 && spec.ClusterIPs[0] == corev1.ClusterIPNone
	c.require(len(spec.Ports) > 0 || headless || spec.Type == corev1.ServiceTypeExternalName, specPath.Child("ports"), "list at least one port")

	names := map[string]bool{}
	for i, port := range spec.Ports {
		at := specPath.Child("ports").Index(i)
		c.port(port.Port, port.Protocol, at, "port")
		switch {
		case port.Name == "":
			c.require(len(spec.Ports) == 1, at.Child("name"), "each of several ports needs a name")
		case names[port.Name]:
			c.add(field.Duplicate(at.Child("name"), port.Name))
		case len(validation.IsDNS1123Label(port.Name)) > 0:
			c.add(field.Invalid(at.Child("name"), port.Name, "use at most 63 lower-case letters, digits and dashes"))
		}
		names[port.Name] = true
		if target := port.TargetPort; target.Type == intstr.String && target.StrVal != "" && len(validation.IsValidPortName(target.StrVal)) > 0 {
			c.add(field.Invalid(at.Child("targetPort"), target.StrVal, "write a number without quotes, or the name of a container's port"))
		}
		if port.NodePort != 0 && !c.partial && (spec.Type == "" || spec.Type == corev1.ServiceTypeClusterIP) {
			c.add(field.Forbidden(at.Child("nodePort"), "needs type NodePort or LoadBalancer: set one, or remove it"))
		}
	}
}

func (c *checker) ingress(spec *networkingv1.IngressSpec) {
	c.require(len(spec.Rules) > 0 || spec.DefaultBackend != nil, specPath.Child("rules"), "give rules or a defaultBackend")
	for i, rule := range spec.Rules {
		at := specPath.Child("rules").Index(i)
		if rule.Host != "" {
			c.add(expose.ValidateHost(rule.Host, at.Child("host"))...)
		}
		if rule.HTTP == nil {
			continue
		}
		for j, path := range rule.HTTP.Paths {
			c.ingressPath(path, at.Child("http", "paths").Index(j))
		}
	}
}

func (c *checker) ingressPath(path networkingv1.HTTPIngressPath, at *field.Path) {
	c.require(path.Backend.Service != nil || path.Backend.Resource != nil, at.Child("backend", "service"), "name the Service and its port")
	if path.PathType == nil {
		c.require(false, at.Child("pathType"), "use Prefix, Exact or ImplementationSpecific")
		return
	}
	oneOf(c, *path.PathType, at.Child("pathType"), networkingv1.PathTypePrefix, networkingv1.PathTypeExact, networkingv1.PathTypeImplementationSpecific)
	if mayBeEmpty := *path.PathType == networkingv1.PathTypeImplementationSpecific; !strings.HasPrefix(path.Path, "/") && (path.Path != "" || !mayBeEmpty) {
		c.add(field.Invalid(at.Child("path"), path.Path, "must start with a slash"))
	}
}
