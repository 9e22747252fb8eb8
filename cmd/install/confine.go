package install

import (
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/config"
)

const (
	scopesFile = "rbac/scopes.yaml"
	coreRole   = "usher"
)

// confine replaces Usher's ClusterRoles with one Role in each of namespaces,
// and one ClusterRole for the resources that have no namespace.
func confine(objects Bundle, namespaces []string) (Bundle, error) {
	bindings := map[string]*unstructured.Unstructured{}
	for _, obj := range objects {
		if obj.GetKind() == "ClusterRoleBinding" {
			bindings[obj.GetName()] = obj
		}
	}
	var kept Bundle
	var rules []rbacv1.PolicyRule
	for _, obj := range objects {
		switch {
		case obj.GetKind() == "ClusterRole" && bindings[obj.GetName()] != nil:
			role, err := as[rbacv1.ClusterRole](obj)
			if err != nil {
				return nil, err
			}
			rules = append(rules, role.Rules...)
		case obj.GetKind() != "ClusterRoleBinding":
			kept = append(kept, obj)
		}
	}

	clusterWide, namespaced, err := splitRules(rules)
	if err != nil {
		return nil, err
	}
	for _, namespace := range slices.Concat([]string{""}, namespaces) {
		kind, rules := "Role", namespaced
		if namespace == "" {
			kind, rules = "ClusterRole", clusterWide
		}
		granted, err := grant(bindings[coreRole], kind, namespace, rules)
		if err != nil {
			return nil, err
		}
		kept = append(kept, granted...)
	}
	return kept, nil
}

func splitRules(rules []rbacv1.PolicyRule) (clusterWide, namespaced []rbacv1.PolicyRule, err error) {
	text, err := config.Files.ReadFile(scopesFile)
	if err != nil {
		return nil, nil, err
	}
	var scopes struct {
		ClusterScoped []string `json:"clusterScoped"`
	}
	if err := yaml.UnmarshalStrict(text, &scopes); err != nil {
		return nil, nil, err
	}
	for _, rule := range rules {
		wide, narrow := rule, rule
		wide.Resources, narrow.Resources = nil, nil
		for _, resource := range rule.Resources {
			if parent, _, _ := strings.Cut(resource, "/"); slices.Contains(scopes.ClusterScoped, parent) {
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
	return clusterWide, namespaced, nil
}

// grant returns a role of the given kind and its binding, both modelled on the binding like.
func grant(like *unstructured.Unstructured, kind, namespace string, rules []rbacv1.PolicyRule) (Bundle, error) {
	binding, err := as[rbacv1.RoleBinding](like)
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
