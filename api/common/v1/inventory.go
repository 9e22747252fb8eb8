package v1

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// InventoryID returns the ID of an object. The name comes last because it alone may hold spaces.
func InventoryID(kind schema.GroupVersionKind, key types.NamespacedName) string {
	return strings.Join([]string{kind.GroupVersion().String(), kind.Kind, key.Namespace, key.Name}, " ")
}

// Object returns the kind, namespace and name that the entry's ID holds.
func (e InventoryEntry) Object() (schema.GroupVersionKind, types.NamespacedName, error) {
	parts := strings.SplitN(e.ID, " ", 4)
	if len(parts) != 4 || parts[3] == "" {
		return schema.GroupVersionKind{}, types.NamespacedName{}, fmt.Errorf("the inventory entry %q is not an apiVersion, a kind, a namespace and a name", e.ID)
	}
	return schema.FromAPIVersionAndKind(parts[0], parts[1]), types.NamespacedName{Namespace: parts[2], Name: parts[3]}, nil
}
