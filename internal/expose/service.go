package expose

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"

	"github.com/usher-operator/usher/internal/podspec"
)

// ValidateServiceAnnotations checks the annotations that the API server itself reads on a Service of the given type.
func ValidateServiceAnnotations(annotations map[string]string, kind corev1.ServiceType, path *field.Path) field.ErrorList {
	errs := podspec.ValidateRoomForAnnotations(annotations, path)
	mode, hasMode := annotations[corev1.AnnotationTopologyMode]
	if hints, hasHints := annotations[corev1.DeprecatedAnnotationTopologyAwareHints]; hasMode && hasHints && hints != mode {
		errs = append(errs, field.Invalid(path.Key(corev1.DeprecatedAnnotationTopologyAwareHints), hints, "differs from "+corev1.AnnotationTopologyMode+", which replaced it: remove it"))
	}
	ranges, restricted := annotations[corev1.AnnotationLoadBalancerSourceRangesKey]
	at := path.Key(corev1.AnnotationLoadBalancerSourceRangesKey)
	switch {
	case !restricted:
	case kind != corev1.ServiceTypeLoadBalancer:
		errs = append(errs, field.Invalid(at, ranges, "needs a Service of type LoadBalancer: set serviceType, or remove the annotation"))
	case !areRanges(ranges):
		errs = append(errs, field.Invalid(at, ranges, "write address ranges with commas between them, such as 192.0.2.0/24,198.51.100.7/32"))
	}
	return errs
}

func areRanges(list string) bool {
	if strings.TrimSpace(list) == "" {
		return true
	}
	for item := range strings.SplitSeq(list, ",") {
		if _, _, err := netutils.ParseCIDRSloppy(strings.TrimSpace(item)); err != nil {
			return false
		}
	}
	return true
}

// AmbiguousRange finds a source range that older API servers take and newer ones refuse, because it has leading
// zeros or bits beyond its prefix. It also returns the range in the form that all of them take.
func AmbiguousRange(annotations map[string]string) (given, plain string, found bool) {
	for item := range strings.SplitSeq(annotations[corev1.AnnotationLoadBalancerSourceRangesKey], ",") {
		item = strings.TrimSpace(item)
		if _, network, err := netutils.ParseCIDRSloppy(item); err == nil && len(validation.IsValidCIDRForLegacyField(nil, item, true, nil)) > 0 {
			return item, network.String(), true
		}
	}
	return "", "", false
}

// ValidateIngressHost refuses what only an Ingress takes for an IP address: one with leading zeros, such as 10.0.0.01.
// ValidateHost checks the rest.
func ValidateIngressHost(host string, path *field.Path) field.ErrorList {
	if netutils.ParseIPSloppy(host) == nil || len(ValidateHost(host, path)) > 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, host, "must be a DNS name, not an IP address")}
}
