package render

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/addon/manifest"
)

// rank is an object's place in the order of applying. Objects of one rank keep the order of the manifests.
type rank int

const (
	rankDefinition rank = iota
	rankNamespace
	rankPolicy
	rankAccountOrRole
	rankBinding
	rankConfiguration
	rankService
	rankWorkload
	rankOther
	// rankInterceptor holds admission webhooks and aggregated APIs. They come last, because they make the API server
	// send requests to pods that may not run yet.
	rankInterceptor
)

func rankOf(kind schema.GroupKind) rank {
	switch kind.String() {
	case "CustomResourceDefinition.apiextensions.k8s.io":
		return rankDefinition
	case "Namespace":
		return rankNamespace
	case "ResourceQuota", "LimitRange", "NetworkPolicy.networking.k8s.io":
		return rankPolicy
	case "ServiceAccount", "Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io":
		return rankAccountOrRole
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		return rankBinding
	case "ConfigMap", "Secret", "PersistentVolume", "PersistentVolumeClaim":
		return rankConfiguration
	case "Service":
		return rankService
	case "Pod", "ReplicationController":
		return rankWorkload
	}
	switch {
	case kind.Group == "apps" || kind.Group == "batch":
		return rankWorkload
	case kind.Group == "admissionregistration.k8s.io" || kind.Group == "apiregistration.k8s.io":
		return rankInterceptor
	case strings.HasSuffix(kind.Kind, "Class"):
		return rankPolicy
	}
	return rankOther
}

// stages sorts the objects by rank. CRDs get a stage of their own, so that they are established before any resource or
// controller that needs them is applied.
func stages(objects []*manifest.Object, spec addonv1.AddonSpec) []plan.Stage {
	var ranked [rankInterceptor + 1][]plan.Object
	for _, object := range objects {
		turn := rankOf(object.GroupVersionKind().GroupKind())
		ranked[turn] = append(ranked[turn], plan.Object{
			Manifest:   object.Unstructured,
			CreateOnce: object.CreateOnce,
			Recreate:   *cmp.Or(object.Recreate, &spec.Recreate),
			Adopt:      spec.Adopt,
		})
	}
	return []plan.Stage{
		{Objects: ranked[rankDefinition], AwaitReady: true},
		{Objects: slices.Concat(ranked[rankDefinition+1:]...)},
	}
}
