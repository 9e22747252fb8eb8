package podspec

import (
	"net"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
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
	return slices.Concat(ValidateHosts(hosts, path.Child("hosts")), ValidateName(secretName, path.Child("secretName")))
}

// ValidateIngressClass checks a class name, which may be empty, against the annotations of the same Ingress.
func ValidateIngressClass(class string, annotations map[string]string, path *field.Path) field.ErrorList {
	errs := ValidateName(class, path)
	if older, set := annotations["kubernetes.io/ingress.class"]; set && class != "" && older != class {
		errs = append(errs, field.Invalid(path, class, "differs from the annotation kubernetes.io/ingress.class: remove the annotation"))
	}
	return errs
}

// ValidateParentRef checks a reference to a Gateway, with the fields name, namespace, sectionName and port.
// All but the name may be zero.
func ValidateParentRef(name, namespace, sectionName string, port int32, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		RequireName(name, path.Child("name")),
		ValidateName(sectionName, path.Child("sectionName")),
		ValidateRange(&port, 0, 65535, path.Child("port")),
	)
	if namespace != "" {
		errs = append(errs, invalid(path.Child("namespace"), namespace, validation.IsDNS1123Label(namespace))...)
	}
	return errs
}
