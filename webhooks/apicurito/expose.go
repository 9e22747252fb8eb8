package apicurito

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/expose"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

var exposePath = specPath.Child("expose")

// admitExpose returns spec.expose with its type and scheme resolved. The resolved values are not stored, because they
// depend on other fields and on the platform. The only default that is stored is the type auto.
func admitExpose(obj *v1alpha1.Apicurito, facts platform.Facts, report *webhooks.Report) v1alpha1.Expose {
	spec := &obj.Spec.Expose
	spec.Type = cmp.Or(spec.Type, v1alpha1.ExposeAuto)
	known := webhooks.Word(report, exposePath.Child("type"), &spec.Type,
		v1alpha1.ExposeAuto, v1alpha1.ExposeRoute, v1alpha1.ExposeIngress, v1alpha1.ExposeHTTPRoute, v1alpha1.ExposeNone)
	webhooks.Word(report, exposePath.Child("scheme"), &spec.Scheme, "http", "https")
	admitHost(&spec.Host, report)
	report.Add(podspec.ValidateAnnotations(spec.Annotations, exposePath.Child("annotations"))...)
	report.Add(expose.ValidateIngressClass(spec.IngressClassName, spec.Annotations, exposePath.Child("ingressClassName"))...)
	report.Add(podspec.ValidateName(spec.TLSSecretName, exposePath.Child("tlsSecretName"))...)

	resolved := *spec
	resolved.Type = resolveType(*spec, facts)
	if len(spec.ParentRefs) > 0 || resolved.Type == v1alpha1.ExposeHTTPRoute {
		report.Add(expose.ValidateParents(apicurito.Parents(*spec), exposePath.Child("parentRefs"))...)
	}
	objecting := report.Objecting()
	if resolved.Type != v1alpha1.ExposeNone {
		objecting.Add(podspec.ValidateRoomForAnnotations(spec.Annotations, exposePath.Child("annotations"))...)
	}
	if resolved.Type == v1alpha1.ExposeIngress {
		objecting.Add(expose.ValidateIngressHost(spec.Host, exposePath.Child("host"))...)
	}
	if known {
		requireHost(obj, resolved, report)
		warnOfUnusedFields(resolved, report)
		warnOfMissingAPI(resolved.Type, facts, report)
	}
	resolved.Scheme = resolveScheme(resolved)
	return resolved
}

func resolveType(spec v1alpha1.Expose, facts platform.Facts) v1alpha1.ExposeType {
	switch {
	case spec.Type != v1alpha1.ExposeAuto:
		return spec.Type
	case len(spec.ParentRefs) > 0:
		return v1alpha1.ExposeHTTPRoute
	case spec.IngressClassName != "" || spec.TLSSecretName != "":
		return v1alpha1.ExposeIngress
	case facts.OpenShift():
		return v1alpha1.ExposeRoute
	case spec.Host != "":
		return v1alpha1.ExposeIngress
	default:
		return v1alpha1.ExposeNone
	}
}

func resolveScheme(spec v1alpha1.Expose) string {
	switch {
	case spec.Type == v1alpha1.ExposeRoute:
		return "https"
	case spec.Type == v1alpha1.ExposeIngress && spec.TLSSecretName != "":
		return cmp.Or(spec.Scheme, "https")
	default:
		return cmp.Or(spec.Scheme, "http")
	}
}

// admitHost stores a host as DNS compares it: in lower case, without the final dot.
func admitHost(host *string, report *webhooks.Report) {
	if *host == "" {
		return
	}
	path := exposePath.Child("host")
	name := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(*host), "."))
	switch errs := expose.ValidateHost(name, path); {
	case len(errs) > 0:
		errs[0].BadValue = *host
		report.Add(errs...)
	case strings.HasPrefix(name, "*"):
		report.Invalid(path, *host, "must be one host, such as apicurito.example.com, and not a wildcard")
	default:
		*host = name
	}
}

// requireHost refuses an exposure that would be left without a valid host.
func requireHost(obj *v1alpha1.Apicurito, spec v1alpha1.Expose, report *webhooks.Report) {
	if spec.Host != "" {
		return
	}
	switch spec.Type {
	case v1alpha1.ExposeIngress, v1alpha1.ExposeHTTPRoute:
		report.Required(exposePath.Child("host"), "type %s assigns no host: give one, such as apicurito.example.com", spec.Type)
	case v1alpha1.ExposeRoute:
		if label := apicurito.GeneratorName(finalName(obj)) + "-" + obj.Namespace; len(label) > validation.DNS1123LabelMaxLength {
			report.Required(exposePath.Child("host"), "the host that OpenShift would assign starts with %q, which is over DNS's limit of %d characters: give a host, or shorten the name",
				label, validation.DNS1123LabelMaxLength)
		}
	}
}

func warnOfUnusedFields(spec v1alpha1.Expose, report *webhooks.Report) {
	route, ingress, httpRoute := spec.Type == v1alpha1.ExposeRoute, spec.Type == v1alpha1.ExposeIngress, spec.Type == v1alpha1.ExposeHTTPRoute
	for _, f := range []struct {
		name      string
		set, used bool
	}{
		{"host", spec.Host != "", route || ingress || httpRoute},
		{"annotations", len(spec.Annotations) > 0, route || ingress || httpRoute},
		{"scheme", spec.Scheme != "", ingress || httpRoute || route && spec.Scheme == "https"},
		{"ingressClassName", spec.IngressClassName != "", ingress},
		{"tlsSecretName", spec.TLSSecretName != "", ingress},
		{"parentRefs", len(spec.ParentRefs) > 0, httpRoute},
	} {
		if f.set && !f.used {
			report.Warn(exposePath.Child(f.name), "has no effect, because the type of exposure is %s: remove it, or set spec.expose.type", spec.Type)
		}
	}
}

// warnOfMissingAPI warns if the cluster lacks the API that the exposure needs. That is no reason to refuse, because
// the same commit may install the API.
func warnOfMissingAPI(exposure v1alpha1.ExposeType, facts platform.Facts, report *webhooks.Report) {
	apis := map[v1alpha1.ExposeType]schema.GroupVersionKind{v1alpha1.ExposeRoute: platform.Route, v1alpha1.ExposeHTTPRoute: platform.HTTPRoute}
	if api := apis[exposure]; facts.Lacks(api) {
		report.Warn(exposePath.Child("type"), "this cluster does not serve %s, so the resource waits until it does: install that API, or use type ingress", api.GroupKind())
	}
}
