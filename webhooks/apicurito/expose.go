package apicurito

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

var exposePath = specPath.Child("expose")

// admitExpose returns spec.expose with its type and scheme resolved. Both depend
// on other fields or on the platform, so only the constant auto is stored.
func admitExpose(obj *v1alpha1.Apicurito, facts platform.Facts, report *webhooks.Report) v1alpha1.Expose {
	spec := &obj.Spec.Expose
	spec.Type = cmp.Or(spec.Type, v1alpha1.ExposeAuto)
	known := webhooks.Word(report, exposePath.Child("type"), &spec.Type,
		v1alpha1.ExposeAuto, v1alpha1.ExposeRoute, v1alpha1.ExposeIngress, v1alpha1.ExposeHTTPRoute, v1alpha1.ExposeNone)
	webhooks.Word(report, exposePath.Child("scheme"), &spec.Scheme, "http", "https")
	admitHost(&spec.Host, report)
	report.Add(podspec.ValidateAnnotations(spec.Annotations, exposePath.Child("annotations"))...)
	report.Add(podspec.ValidateIngressClass(spec.IngressClassName, spec.Annotations, exposePath.Child("ingressClassName"))...)
	report.Add(podspec.ValidateName(spec.TLSSecretName, exposePath.Child("tlsSecretName"))...)
	admitParents(spec.ParentRefs, report)

	resolved := *spec
	resolved.Type = resolveType(*spec, facts)
	if known {
		requireFields(obj, resolved, report)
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

func resolveScheme(expose v1alpha1.Expose) string {
	switch {
	case expose.Type == v1alpha1.ExposeRoute:
		return "https"
	case expose.Type == v1alpha1.ExposeIngress && expose.TLSSecretName != "":
		return cmp.Or(expose.Scheme, "https")
	default:
		return cmp.Or(expose.Scheme, "http")
	}
}

// admitHost stores a host as DNS compares it: in lower case, without the final dot.
func admitHost(host *string, report *webhooks.Report) {
	if *host == "" {
		return
	}
	path := exposePath.Child("host")
	name := strings.ToLower(strings.TrimSuffix(strings.TrimSpace(*host), "."))
	tooLong := func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }
	switch errs := podspec.ValidateHost(name, path); {
	case len(errs) > 0:
		errs[0].BadValue = *host
		report.Add(errs...)
	case strings.HasPrefix(name, "*"):
		report.Invalid(path, *host, "must be one host, such as apicurito.example.com, and not a wildcard")
	case slices.ContainsFunc(strings.Split(name, "."), tooLong):
		report.Invalid(path, *host, "DNS allows at most %d characters between two dots: shorten it", validation.DNS1123LabelMaxLength)
	default:
		*host = name
	}
}

// requireFields refuses an exposure that lacks what its type needs.
func requireFields(obj *v1alpha1.Apicurito, expose v1alpha1.Expose, report *webhooks.Report) {
	if expose.Type == v1alpha1.ExposeHTTPRoute && len(expose.ParentRefs) == 0 {
		report.Required(exposePath.Child("parentRefs"), "name the Gateway to attach to, as in parentRefs: [{name: public}]")
	}
	if expose.Host != "" {
		return
	}
	switch expose.Type {
	case v1alpha1.ExposeIngress, v1alpha1.ExposeHTTPRoute:
		report.Required(exposePath.Child("host"), "type %s assigns no host: give one, such as apicurito.example.com", expose.Type)
	case v1alpha1.ExposeRoute:
		if label := apicurito.GeneratorName(finalName(obj)) + "-" + obj.Namespace; len(label) > validation.DNS1123LabelMaxLength {
			report.Required(exposePath.Child("host"), "the host that OpenShift would assign starts with %q, which is over DNS's limit of %d characters: give a host, or shorten the name",
				label, validation.DNS1123LabelMaxLength)
		}
	}
}

func warnOfUnusedFields(expose v1alpha1.Expose, report *webhooks.Report) {
	route, ingress, httpRoute := expose.Type == v1alpha1.ExposeRoute, expose.Type == v1alpha1.ExposeIngress, expose.Type == v1alpha1.ExposeHTTPRoute
	for _, f := range []struct {
		name      string
		set, used bool
	}{
		{"host", expose.Host != "", route || ingress || httpRoute},
		{"annotations", len(expose.Annotations) > 0, route || ingress || httpRoute},
		{"scheme", expose.Scheme != "", ingress || httpRoute || route && expose.Scheme == "https"},
		{"ingressClassName", expose.IngressClassName != "", ingress},
		{"tlsSecretName", expose.TLSSecretName != "", ingress},
		{"parentRefs", len(expose.ParentRefs) > 0, httpRoute},
	} {
		if f.set && !f.used {
			report.Warn(exposePath.Child(f.name), "has no effect, because the type of exposure is %s: remove it, or set spec.expose.type", expose.Type)
		}
	}
}

// warnOfMissingAPI does not refuse, because the API may be installed by the same commit.
func warnOfMissingAPI(exposure v1alpha1.ExposeType, facts platform.Facts, report *webhooks.Report) {
	apis := map[v1alpha1.ExposeType]schema.GroupVersionKind{v1alpha1.ExposeRoute: platform.Route, v1alpha1.ExposeHTTPRoute: platform.HTTPRoute}
	if api := apis[exposure]; facts.Lacks(api) {
		report.Warn(exposePath.Child("type"), "this cluster does not serve %s, so the resource waits until it does: install that API, or use type ingress", api.GroupKind())
	}
}
