package expose

import (
	"cmp"
	"net"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/fieldrules"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/podspec"
)

// ValidateHost checks a host of an Ingress or an HTTPRoute. It may start with a wildcard.
func ValidateHost(host string, path *field.Path) field.ErrorList {
	switch {
	case net.ParseIP(host) != nil:
		return field.ErrorList{field.Invalid(path, host, "must be a DNS name, not an IP address")}
	case len(host) > validation.DNS1123SubdomainMaxLength || len(validation.IsDNS1123Subdomain(strings.TrimPrefix(host, "*."))) > 0:
		return field.ErrorList{field.Invalid(path, host, "must be a lower-case DNS name with no scheme, port or path, such as app.example.com")}
	case slices.ContainsFunc(strings.Split(host, "."), func(label string) bool { return len(label) > validation.DNS1123LabelMaxLength }):
		return field.ErrorList{field.Invalid(path, host, "each part of a DNS name has at most 63 characters")}
	}
	return nil
}

// ValidateHosts is ValidateHost for a list.
func ValidateHosts(hosts []string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, host := range hosts {
		errs = append(errs, ValidateHost(host, path.Index(i))...)
	}
	return errs
}

// ValidateIngressTLS checks one entry of an Ingress's tls list, with the fields hosts and secretName.
func ValidateIngressTLS(hosts []string, secretName string, path *field.Path) field.ErrorList {
	return slices.Concat(ValidateHosts(hosts, path.Child("hosts")), podspec.ValidateName(secretName, path.Child("secretName")))
}

// ValidateIngressClass checks the name of an Ingress's class, which may be empty. It also refuses a name that
// contradicts the older kubernetes.io/ingress.class annotation.
func ValidateIngressClass(class string, annotations map[string]string, path *field.Path) field.ErrorList {
	errs := podspec.ValidateName(class, path)
	if older, set := annotations["kubernetes.io/ingress.class"]; set && class != "" && older != class {
		errs = append(errs, field.Invalid(path, class, "differs from the annotation kubernetes.io/ingress.class: remove the annotation"))
	}
	return errs
}

// ValidateParents refuses what the HTTPRoute's own schema would refuse in its parentRefs.
func ValidateParents(parents []Parent, path *field.Path) field.ErrorList {
	const most = 32
	switch {
	case len(parents) == 0:
		return field.ErrorList{field.Required(path, "name the Gateway to attach to, as in parentRefs: [{name: public}]")}
	case len(parents) > most:
		return field.ErrorList{field.TooMany(path, len(parents), most)}
	}
	var errs field.ErrorList
	for i, parent := range parents {
		errs = append(errs, parent.validate(path.Index(i))...)
		if slices.ContainsFunc(parents[:i], parent.overlaps) {
			errs = append(errs, field.Invalid(path.Index(i).Child("name"), parent.Name, "is listed twice: remove one entry, or give each its own sectionName"))
		}
	}
	return errs
}

func (p Parent) validate(path *field.Path) field.ErrorList {
	errs := slices.Concat(
		podspec.RequireName(p.Name, path.Child("name")),
		podspec.ValidateName(p.SectionName, path.Child("sectionName")),
		fieldrules.Check(&p, path),
	)
	if p.Namespace != "" && len(validation.IsDNS1123Label(p.Namespace)) > 0 {
		errs = append(errs, field.Invalid(path.Child("namespace"), p.Namespace, "not a namespace name: use at most 63 lower-case letters, digits and dashes"))
	}
	if p.Group != "" && len(validation.IsDNS1123Subdomain(p.Group)) > 0 {
		errs = append(errs, field.Invalid(path.Child("group"), p.Group, "must be an API group with no version, such as "+platform.HTTPRoute.Group))
	}
	if p.Kind != "" && len(validation.IsDNS1035Label(strings.ToLower(p.Kind))) > 0 {
		errs = append(errs, field.Invalid(path.Child("kind"), p.Kind, "must be a kind, such as Gateway"))
	}
	return errs
}

func (p Parent) overlaps(other Parent) bool {
	object := func(ref Parent) [4]string {
		return [4]string{cmp.Or(ref.Group, platform.HTTPRoute.Group), cmp.Or(ref.Kind, "Gateway"), ref.Namespace, ref.Name}
	}
	return object(p) == object(other) && (p.SectionName == other.SectionName || p.SectionName == "" || other.SectionName == "")
}
