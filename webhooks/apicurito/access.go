package apicurito

import (
	authorizationv1 "k8s.io/api/authorization/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
)

var _ webhooks.AccessRules[*v1alpha1.Apicurito] = (*Rules)(nil)

// Access implements webhooks.AccessRules. Running the default images on hosts that the platform assigns needs no
// right. Choosing an image or a host does, so that Usher grants nothing that the requester lacks. So does undoing
// such a choice, which someone else may have made.
func (*Rules) Access(old, obj *v1alpha1.Apicurito) []webhooks.Access {
	var before v1alpha1.ApicuritoSpec
	if old != nil {
		before = old.Spec
	}
	var needed []webhooks.Access
	need := func(path *field.Path, right authorizationv1.ResourceAttributes, why string) {
		right.Verb, right.Namespace = "create", obj.Namespace
		needed = append(needed, webhooks.Access{Path: path, Attributes: right, Why: why})
	}

	spec, pods := obj.Spec, authorizationv1.ResourceAttributes{Resource: "pods"}
	if spec.Image != before.Image {
		need(specPath.Child("image"), pods, "this field decides which image runs")
	}
	if spec.GeneratorImage != before.GeneratorImage {
		need(specPath.Child("generatorImage"), pods, "this field decides which image runs")
	}
	if equality.Semantic.DeepEqual(spec.Expose, before.Expose) {
		return needed
	}
	if right, claims := hostRight(spec.Expose); claims {
		need(exposePath, right, "this field claims a host")
	} else if right, claimed := hostRight(before.Expose); claimed {
		need(exposePath, right, "this edit gives up a host, with any login or certificate that protects it")
	}
	return needed
}

// hostRight returns the right that the requester would need to claim the host without Usher. It resolves the type auto
// as on plain Kubernetes. On OpenShift auto gives Routes, but an Ingress can claim the same host there.
func hostRight(expose v1alpha1.Expose) (right authorizationv1.ResourceAttributes, claims bool) {
	switch resolveType(expose, platform.Facts{}) {
	case v1alpha1.ExposeRoute:
		right = authorizationv1.ResourceAttributes{Group: platform.Route.Group, Resource: "routes", Subresource: "custom-host"}
	case v1alpha1.ExposeIngress:
		right = authorizationv1.ResourceAttributes{Group: networkingv1.GroupName, Resource: "ingresses"}
	case v1alpha1.ExposeHTTPRoute:
		right = authorizationv1.ResourceAttributes{Group: platform.HTTPRoute.Group, Resource: "httproutes"}
	default:
		return right, false
	}
	return right, expose.Host != ""
}
