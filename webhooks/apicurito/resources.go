package apicurito

import (
	"maps"
	"math"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

func uiResources() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: cpuAndMemory("500m", "64Mi"), Limits: cpuAndMemory("1", "128Mi")}
}

func generatorResources() corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Requests: cpuAndMemory("500m", "256Mi"), Limits: cpuAndMemory("1", "512Mi")}
}

func cpuAndMemory(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

// admitResources lays given, which may be nil, over the defaults in merged and returns the result.
func admitResources(given *corev1.ResourceRequirements, merged corev1.ResourceRequirements, path *field.Path, report *webhooks.Report) corev1.ResourceRequirements {
	if given == nil {
		return merged
	}
	maps.Copy(merged.Requests, given.Requests)
	maps.Copy(merged.Limits, given.Limits)
	merged.Claims = given.Claims

	// If a request is above its limit, the one that is a default is changed to fit. Only two values that the user
	// wrote can contradict each other.
	for name, request := range merged.Requests {
		limit, limited := merged.Limits[name]
		if !limited || request.Cmp(limit) <= 0 {
			continue
		}
		_, requestGiven := given.Requests[name]
		_, limitGiven := given.Limits[name]
		switch {
		case !limitGiven:
			merged.Limits[name] = request
		case !requestGiven && limit.Sign() < 0:
			delete(merged.Requests, name) // The limit is the one mistake to report.
		case !requestGiven:
			merged.Requests[name] = limit
		}
	}
	report.Add(podspec.ValidateResources(merged, path)...)

	for _, list := range []corev1.ResourceList{merged.Requests, merged.Limits} {
		for name, quantity := range list {
			list[name] = canonical(quantity)
		}
	}
	return merged
}

// canonical gives equal quantities one spelling, the shorter of the decimal and the binary one.
// A Quantity alone keeps its notation, so 1Gi and 1073741824 would render differently.
func canonical(quantity resource.Quantity) resource.Quantity {
	if quantity.CmpInt64(math.MaxInt64) > 0 {
		return quantity // No suffix is this large, and 1e30 would be printed as 1.
	}
	decimal := resource.NewDecimalQuantity(*quantity.AsDec(), resource.DecimalSI)
	binary := resource.NewDecimalQuantity(*quantity.AsDec(), resource.BinarySI)
	if len(binary.String()) < len(decimal.String()) {
		return *binary
	}
	return *decimal
}
