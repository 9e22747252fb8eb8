package podspec

import (
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/strict"
	"github.com/usher-operator/usher/internal/suggest"
)

// leastMemory is the smallest memory limit under which a container runtime starts a process.
const leastMemory = 6 << 20

// ValidateResources checks a container's requests and limits.
func ValidateResources(resources corev1.ResourceRequirements, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		validateResourceList(resources.Limits, path.Child("limits")),
		validateResourceList(resources.Requests, path.Child("requests")),
	)
	for _, name := range sortedKeys(resources.Requests) {
		request := resources.Requests[name]
		limit, limited := resources.Limits[name]
		at := path.Child("requests").Key(string(name))
		switch {
		case (isExtended(name) || isHugePages(name)) && (!limited || request.Cmp(limit) != 0):
			errs = append(errs, field.Invalid(at, request.String(), "this resource cannot be overcommitted: set an equal limit"))
		case limited && request.Cmp(limit) > 0:
			errs = append(errs, field.Invalid(at, request.String(), fmt.Sprintf("is above the %s limit of %s: lower the request or raise the limit", name, limit.String())))
		}
	}
	if limit := resources.Limits[corev1.ResourceMemory]; limit.Sign() > 0 && limit.CmpInt64(leastMemory) < 0 {
		errs = append(errs, field.Invalid(path.Child("limits").Key("memory"), limit.String(), "no container starts with so little: a bare number is bytes and m is thousandths of a byte, so write a size such as 512Mi"))
	}
	names := slices.Concat(sortedKeys(resources.Limits), sortedKeys(resources.Requests))
	if slices.ContainsFunc(names, isHugePages) && !slices.Contains(names, corev1.ResourceCPU) && !slices.Contains(names, corev1.ResourceMemory) {
		errs = append(errs, field.Forbidden(path, "huge pages need cpu or memory to be set too"))
	}
	if len(resources.Claims) > 0 {
		errs = append(errs, field.Forbidden(path.Child("claims"), "these pods have no resource claims to refer to: remove it"))
	}
	return errs
}

func validateResourceList(list corev1.ResourceList, path *field.Path) field.ErrorList {
	standard := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage}
	var errs field.ErrorList
	for _, name := range sortedKeys(list) {
		quantity, at := list[name], path.Key(string(name))
		switch {
		case quantity.Sign() < 0:
			errs = append(errs, field.Invalid(at, quantity.String(), "must not be negative"))
		case slices.Contains(standard, name):
		case isHugePages(name):
			if size := pageSize(name); size == 0 || quantity.Value()%size != 0 {
				errs = append(errs, field.Invalid(at, quantity.String(), "must be a whole number of pages, as in hugepages-2Mi: 64Mi"))
			}
		case !isExtended(name) || len(validation.IsQualifiedName(string(name))) > 0:
			errs = append(errs, field.Invalid(at, string(name), "not a resource of a container: "+suggest.OneOf(string(name), standard)))
		case quantity.MilliValue()%1000 != 0:
			errs = append(errs, field.Invalid(at, quantity.String(), "must be a whole number"))
		}
	}
	return errs
}

func isExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.HasPrefix(string(name), corev1.DefaultResourceRequestsPrefix)
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

// pageSize is the number of bytes in a name such as hugepages-2Mi, or 0 if that is no size.
func pageSize(name corev1.ResourceName) int64 {
	text := strings.TrimPrefix(string(name), corev1.ResourceHugePagesPrefix)
	if strict.HasHugeNumber([]byte(text)) {
		return 0
	}
	size, err := resource.ParseQuantity(text)
	if err != nil || size.CmpInt64(1) < 0 || size.CmpInt64(math.MaxInt64) > 0 {
		return 0
	}
	return size.Value()
}
