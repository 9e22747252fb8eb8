package install

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// clusterName returns the name that a cluster-scoped object has in this installation. A shard adds a dot and its namespace.
// No namespace has a dot in its name, so the result cannot be a name that another installation uses.
func (o Options) clusterName(name string) string {
	if !o.Shard {
		return name
	}
	return name + "." + o.Namespace
}

// BelongsToOneShard reports whether obj is a cluster-scoped object of which each shard needs its own.
// The CRDs are not, because all shards share them.
func BelongsToOneShard(obj *unstructured.Unstructured) bool {
	switch obj.GetKind() {
	case "ClusterRole", "ClusterRoleBinding", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		return true
	}
	return false
}

// nameForCluster gives obj its clusterName, and points a binding at the renamed role.
func (o Options) nameForCluster(obj *unstructured.Unstructured) error {
	if BelongsToOneShard(obj) {
		obj.SetName(o.clusterName(obj.GetName()))
	}
	if obj.GetKind() != "ClusterRoleBinding" {
		return nil
	}
	return edit(obj, func(binding *rbacv1.ClusterRoleBinding) { binding.RoleRef.Name = o.clusterName(binding.RoleRef.Name) })
}
