package install

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// clusterName is the name of one of the installation's cluster-scoped objects.
// No namespace has a dot in its name, so a shard's names are never another installation's.
func (o Options) clusterName(name string) string {
	if !o.Shard {
		return name
	}
	return name + "." + o.Namespace
}

// nameForCluster gives obj its clusterName. The CRDs are shared by all shards.
func (o Options) nameForCluster(obj *unstructured.Unstructured) error {
	switch obj.GetKind() {
	case "ClusterRole", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		obj.SetName(o.clusterName(obj.GetName()))
	case "ClusterRoleBinding":
		return edit(obj, func(binding *rbacv1.ClusterRoleBinding) {
			binding.Name, binding.RoleRef.Name = o.clusterName(binding.Name), o.clusterName(binding.RoleRef.Name)
		})
	}
	return nil
}
