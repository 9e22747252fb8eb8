package main

import (
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// namespace is where the bases install Usher.
const namespace = "usher-system"

func objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Labels: map[string]string{"app.kubernetes.io/name": "usher"}}
}

func clusterRole(name string, rules []rbacv1.PolicyRule) *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole"},
		ObjectMeta: objectMeta(name),
		Rules:      rules,
	}
}

// operatorRole returns a ClusterRole with rules, and the binding that gives it to Usher's service account.
func operatorRole(name string, rules []rbacv1.PolicyRule) []any {
	if len(rules) == 0 {
		return nil
	}
	return []any{clusterRole(name, rules), &rbacv1.ClusterRoleBinding{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRoleBinding"},
		ObjectMeta: objectMeta(name),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: "usher", Namespace: namespace}},
	}}
}

// userRoles returns the ClusterRoles that add a kind to the built-in view, edit and admin roles.
// A cluster-scoped resource affects every tenant, so these roles allow only reading it.
func userRoles(name string, crds []*apiextensionsv1.CustomResourceDefinition) []any {
	var read, write []rbacv1.PolicyRule
	for _, crd := range crds {
		rule := func(verbs ...string) rbacv1.PolicyRule {
			return rbacv1.PolicyRule{APIGroups: []string{crd.Spec.Group}, Resources: []string{crd.Spec.Names.Plural}, Verbs: verbs}
		}
		read = append(read, rule("get", "list", "watch"))
		if crd.Spec.Scope == apiextensionsv1.NamespaceScoped {
			write = append(write, rule("create", "delete", "deletecollection", "patch", "update"))
		}
	}
	var roles []any
	aggregate := func(suffix string, rules []rbacv1.PolicyRule, into ...string) {
		if len(rules) == 0 {
			return
		}
		role := clusterRole(name+suffix, rules)
		for _, builtin := range into {
			role.Labels["rbac.authorization.k8s.io/aggregate-to-"+builtin] = "true"
		}
		roles = append(roles, role)
	}
	aggregate("-view", read, "view", "edit", "admin")
	aggregate("-edit", write, "edit", "admin")
	return roles
}
