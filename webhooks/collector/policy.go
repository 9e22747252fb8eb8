package collector

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	corev1beta1 "github.com/usher-operator/usher/api/collector/core/v1beta1"
	"github.com/usher-operator/usher/internal/policy"
)

// checkPolicy returns what the administrator's policy, which may be nil, does not allow.
func checkPolicy(p *policy.Policy, spec *corev1beta1.CollectorSpec, at *field.Path) field.ErrorList {
	if p == nil {
		return nil
	}
	node, nodeAt := spec.Node.PodAnnotations, at.Child("nodeOtelCollectorSpec", "podAnnotations")
	aggregator, aggregatorAt := spec.Aggregator.PodAnnotations, at.Child("aggregatorOtelCollectorSpec", "podAnnotations")
	return slices.Concat(
		p.Image(spec.Image, at.Child("image")),
		p.PodAnnotations(node, nodeAt), p.HostAnnotations(node, nodeAt),
		p.PodAnnotations(aggregator, aggregatorAt), p.HostAnnotations(aggregator, aggregatorAt),
	)
}
