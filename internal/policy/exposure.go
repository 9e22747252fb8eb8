package policy

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
)

func parseServiceType(entry string) (string, error) {
	known := []corev1.ServiceType{corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer}
	for _, serviceType := range known {
		if strings.EqualFold(entry, string(serviceType)) {
			return string(serviceType), nil
		}
	}
	return "", fmt.Errorf("%q is not a type of Service that Usher makes: %s", entry, suggest.OneOf(entry, known))
}

// ServiceType checks the type of a Service. ClusterIP, which an empty type stands for, is always allowed.
func (p *Policy) ServiceType(serviceType corev1.ServiceType, path *field.Path) field.ErrorList {
	if serviceType == "" || serviceType == corev1.ServiceTypeClusterIP || p.serviceTypes.allows(func(entry string) bool { return entry == string(serviceType) }) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, string(serviceType), fmt.Sprintf("is outside %s: use ClusterIP, or a type from that list", p.serviceTypes.rule()))}
}

// parseAnnotationPattern reads an annotation's key, or the start of one followed by a star.
func parseAnnotationPattern(entry string) (string, error) {
	key := entry
	if start, open := strings.CutSuffix(entry, "*"); open {
		key = start + "a"
	}
	if len(validation.IsQualifiedName(strings.ToLower(key))) > 0 {
		return "", fmt.Errorf("%q is not an annotation's key: write a key such as cert-manager.io/issuer, or its start and a star, such as cert-manager.io/*", entry)
	}
	return entry, nil
}

// IngressAnnotations checks the annotations that go on an Ingress, a Route or an HTTPRoute.
// Its refusals end with fix, which says what to do with an annotation that is not allowed.
func (p *Policy) IngressAnnotations(annotations map[string]string, path *field.Path, fix string) field.ErrorList {
	if !p.ingressAnnotations.limited {
		return nil
	}
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if !p.ingressAnnotations.allows(func(entry string) bool {
			start, open := strings.CutSuffix(entry, "*")
			return key == entry || open && strings.HasPrefix(key, start)
		}) {
			errs = append(errs, forbiddenAnnotation(path.Key(key), annotations[key], fmt.Sprintf("is outside %s: %s", p.ingressAnnotations.rule(), fix)))
		}
	}
	return errs
}

// parseHostSuffix reads a domain. With a dot or "*." in front, it stands only for the hosts below that domain.
func parseHostSuffix(entry string) (string, error) {
	suffix := canonicalHost(entry)
	if strings.HasPrefix(suffix, "*.") {
		suffix = suffix[1:]
	}
	if domain := strings.TrimPrefix(suffix, "."); len(validation.IsDNS1123Subdomain(domain)) > 0 || net.ParseIP(domain) != nil {
		return "", fmt.Errorf("%q is not a DNS domain: write one with no scheme, port or path, such as apps.example.com", entry)
	}
	return suffix, nil
}

func canonicalHost(host string) string {
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// Host checks a host that a resource claims. It may start with a wildcard.
func (p *Policy) Host(host string, path *field.Path) field.ErrorList {
	if !p.hostSuffixes.limited {
		return nil
	}
	// Some controllers read other text as a regular expression, whose end says nothing about what it matches.
	name := canonicalHost(host)
	isName := len(validation.IsDNS1123Subdomain(strings.TrimPrefix(name, "*."))) == 0
	if isName && p.hostSuffixes.allows(func(entry string) bool {
		return name == entry || strings.HasSuffix(name, "."+strings.TrimPrefix(entry, "."))
	}) {
		return nil
	}
	return field.ErrorList{field.Invalid(path, host, fmt.Sprintf("is outside %s: use a host in a domain from that list", p.hostSuffixes.rule()))}
}

// Hosts is Host for a list.
func (p *Policy) Hosts(hosts []string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, host := range hosts {
		errs = append(errs, p.Host(host, path.Index(i))...)
	}
	return errs
}

// CatchAll checks an Ingress or an HTTPRoute that has no host, and so answers for every host. Its refusal ends with fix.
func (p *Policy) CatchAll(path *field.Path, fix string) field.ErrorList {
	if !p.hostSuffixes.limited {
		return nil
	}
	return field.ErrorList{field.Required(path, fmt.Sprintf("with no host it answers for every host, also outside %s: %s", p.hostSuffixes.rule(), fix))}
}

// hostAnnotations has the ends of the keys by which ingress controllers, ExternalDNS and cert-manager take further hosts.
var hostAnnotations = []string{
	"/server-alias", "/server-alias-regex", "konghq.com/host-aliases", "appgw.ingress.kubernetes.io/hostname-extension",
	"external-dns.alpha.kubernetes.io/hostname", "external-dns.alpha.kubernetes.io/internal-hostname",
	"external-dns.kubernetes.io/hostname", "external-dns.kubernetes.io/internal-hostname",
	"cert-manager.io/common-name", "cert-manager.io/alt-names",
}

// HostAnnotations checks the hosts that the annotations of an Ingress, a Service or a pod claim.
func (p *Policy) HostAnnotations(annotations map[string]string, path *field.Path) field.ErrorList {
	if !p.hostSuffixes.limited {
		return nil
	}
	var errs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		if slices.ContainsFunc(hostAnnotations, func(end string) bool { return strings.HasSuffix(key, end) }) {
			for host := range strings.FieldsFuncSeq(annotations[key], func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
				errs = append(errs, p.Host(host, path.Key(key))...)
			}
		}
	}
	return errs
}
