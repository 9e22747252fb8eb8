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

// rank is an object's turn. Objects of one rank keep the order of the manifests.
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
	// rankInterceptor is last, because it sends requests to pods that may not run yet.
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

// stages gives CRDs a stage of their own, so that they are established before their instances and controllers come.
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
