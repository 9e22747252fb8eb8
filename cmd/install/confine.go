package install

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/config"
)

// ScopesFile is the file in config.Files that lists the resources that have no namespace.
const ScopesFile = "rbac/scopes.yaml"

// CoreRole names the ClusterRole, and its binding, that every installation has whichever kinds it serves.
const CoreRole = "usher"

// confine replaces Usher's ClusterRoles with one Role in each of namespaces,
// and one ClusterRole for the resources that have no namespace.
func confine(objects Bundle, namespaces []string) (Bundle, error) {
	rules, err := GrantedRules(objects)
	if err != nil {
		return nil, err
	}
	clusterScoped, err := readClusterScoped()
	if err != nil {
		return nil, err
	}
	clusterWide, namespaced := SplitRules(rules, clusterScoped)

	kept := slices.DeleteFunc(slices.Clone(objects), objects.GrantsClusterWide)
	for _, namespace := range slices.Concat([]string{""}, namespaces) {
		kind, rules := "Role", namespaced
		if namespace == "" {
			kind, rules = "ClusterRole", clusterWide
		}
		granted, err := grant(objects.clusterRoleBinding(CoreRole), kind, namespace, rules)
		if err != nil {
			return nil, err
		}
		kept = append(kept, granted...)
	}
	return kept, nil
}

func (b Bundle) clusterRoleBinding(name string) *unstructured.Unstructured {
	for _, obj := range b {
		if obj.GetKind() == "ClusterRoleBinding" && obj.GetName() == name {
			return obj
		}
	}
	return nil
}

// GrantsClusterWide reports whether obj is one of the ClusterRoles that Usher holds, or the binding of one.
// Each of these roles has a binding of the same name. The ClusterRoles that are meant for users have none.
func (b Bundle) GrantsClusterWide(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == "ClusterRoleBinding" || obj.GetKind() == "ClusterRole" && b.clusterRoleBinding(obj.GetName()) != nil
}

// GrantedRules returns the rules of the ClusterRoles that Usher holds among objects.
func GrantedRules(objects Bundle) ([]rbacv1.PolicyRule, error) {
	var rules []rbacv1.PolicyRule
	for _, obj := range objects {
		if obj.GetKind() == "ClusterRole" && objects.GrantsClusterWide(obj) {
			role, err := as[rbacv1.ClusterRole](obj)
			if err != nil {
				return nil, err
			}
			rules = append(rules, role.Rules...)
		}
	}
	return rules, nil
}

func readClusterScoped() ([]string, error) {
	text, err := config.Files.ReadFile(ScopesFile)
	if err != nil {
		return nil, err
	}
	var scopes struct {
		ClusterScoped []string `json:"clusterScoped"`
	}
	err = yaml.UnmarshalStrict(text, &scopes)
	return scopes.ClusterScoped, err
}

// SplitRules separates the rules for the resources in clusterScoped from all others.
// A rule that names both sorts is cut in two, and a subresource goes with its parent.
func SplitRules(rules []rbacv1.PolicyRule, clusterScoped []string) (clusterWide, namespaced []rbacv1.PolicyRule) {
	for _, rule := range rules {
		wide, narrow := rule, rule
		wide.Resources, narrow.Resources = nil, nil
		for _, resource := range rule.Resources {
			if parent, _, _ := strings.Cut(resource, "/"); slices.Contains(clusterScoped, parent) {
				wide.Resources = append(wide.Resources, resource)
			} else {
				narrow.Resources = append(narrow.Resources, resource)
			}
		}
		if wide.Resources != nil {
			clusterWide = append(clusterWide, wide)
		}
		if narrow.Resources != nil {
			namespaced = append(namespaced, narrow)
		}
	}
	return clusterWide, namespaced
}

// grant returns a Role or ClusterRole with rules, and its binding. Both take their name and labels from the binding model.
func grant(model *unstructured.Unstructured, kind, namespace string, rules []rbacv1.PolicyRule) (Bundle, error) {
	binding, err := as[rbacv1.RoleBinding](model)
	if err != nil {
		return nil, err
	}
	binding.Kind, binding.RoleRef.Kind, binding.Namespace = kind+"Binding", kind, namespace
	role := &rbacv1.Role{TypeMeta: binding.TypeMeta, ObjectMeta: binding.ObjectMeta, Rules: rules}
	role.Kind = kind

	objects := make(Bundle, 2)
	if objects[0], err = from(role); err != nil {
		return nil, err
	}
	objects[1], err = from(binding)
	return objects, err
}
