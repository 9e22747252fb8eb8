package apicurito

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/policy"
)

// checkPolicy returns what the administrator's policy, which may be nil, does not allow.
func checkPolicy(p *policy.Policy, spec *v1alpha1.ApicuritoSpec, exposure v1alpha1.ExposeType) field.ErrorList {
	if p == nil {
		return nil
	}
	errs := append(p.Image(spec.Image, specPath.Child("image")), p.Image(spec.GeneratorImage, specPath.Child("generatorImage"))...)
	if exposure == v1alpha1.ExposeNone {
		return errs
	}
	// Only Routes can be without a host, and OpenShift assigns theirs.
	if spec.Expose.Host != "" {
		errs = append(errs, p.Host(spec.Expose.Host, exposePath.Child("host"))...)
	}
	annotations, path := spec.Expose.Annotations, exposePath.Child("annotations")
	return slices.Concat(errs, p.IngressAnnotations(annotations, path, "remove it"), p.HostAnnotations(annotations, path))
}
