package render

import (
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	rbacv1ac "k8s.io/client-go/applyconfigurations/rbac/v1"

	"github.com/usher-operator/usher/controllers/collector/monitors"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

// Kubernetes lets Usher grant only the rights that it holds itself, so these markers repeat the rules below.
//
// +kubebuilder:rbac:groups="",resources=pods;services;events;namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=nodes/stats,verbs=get
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=get;list;watch

type rules = []*rbacv1ac.PolicyRuleApplyConfiguration

func (c composer) agentRules() rules {
	var granted rules
	if c.Logs != nil {
		granted = append(granted, mayRead("", "pods", "namespaces"))
	}
	if c.hostMetrics() {
		granted = append(granted, rbacv1ac.PolicyRule().WithAPIGroups("").WithResources("nodes/stats").WithVerbs("get"))
	}
	return granted
}

func (c composer) aggregatorRules() rules {
	var granted rules
	if c.Logs != nil {
		granted = append(granted, mayRead("", "events"))
	}
	if len(c.Scrapes.Jobs) > 0 {
		granted = append(granted, mayRead("", "pods"))
	}
	if c.Scrapes.Uses(monitors.RoleEndpointSlice) {
		granted = append(granted, mayRead("", "services"), mayRead("discovery.k8s.io", "endpointslices"))
	}
	return granted
}

func mayRead(group string, resources ...string) *rbacv1ac.PolicyRuleApplyConfiguration {
	return rbacv1ac.PolicyRule().WithAPIGroups(group).WithResources(resources...).WithVerbs("get", "list", "watch")
}

// account returns a tier's service account, with a role and a binding if it needs any rights. Each tier has its own
// account, so that a token taken from a node does not carry the aggregator's rights.
func (c composer) account(r role, granted rules) []plan.Object {
	name, labels := c.nameOf(r), c.labelsOf(r)
	objects := []plan.Object{{Manifest: corev1ac.ServiceAccount(name, c.Namespace).WithLabels(labels)}}
	if len(granted) == 0 {
		return objects
	}
	return append(objects,
		plan.Object{Manifest: rbacv1ac.ClusterRole(name).WithLabels(labels).WithRules(granted...)},
		plan.Object{Manifest: rbacv1ac.ClusterRoleBinding(name).WithLabels(labels).
			WithRoleRef(rbacv1ac.RoleRef().WithAPIGroup("rbac.authorization.k8s.io").WithKind("ClusterRole").WithName(name)).
			WithSubjects(rbacv1ac.Subject().WithKind("ServiceAccount").WithName(name).WithNamespace(c.Namespace))},
	)
}
