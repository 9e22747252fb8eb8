package render

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

// Ref names a child in the Jaeger's namespace.
type Ref struct {
	Kind schema.GroupKind
	Name string
}

var (
	deploymentKind = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	daemonSetKind  = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	serviceKind    = schema.GroupKind{Kind: "Service"}
)

// The suffixes of Service names.
const (
	collectorService = "-collector"
	headlessService  = "-collector-headless"
	queryService     = "-query"
	agentService     = "-agent"
)

// Selecting lists the children whose live selector rendering keeps.
func Selecting(s *settings.Settings) []Ref {
	var refs []Ref
	for _, process := range s.Processes {
		refs = append(refs, identify(s.Names, process.Place).Ref)
	}
	for _, suffix := range []string{collectorService, headlessService, queryService, agentService} {
		refs = append(refs, Ref{serviceKind, s.Names.Service(suffix)})
	}
	return refs
}

// identity is what jaeger-operator called a workload and its parts.
type identity struct {
	Ref
	nameLabel, component, container string
}

func identify(names settings.Names, place options.Place) identity {
	switch place {
	case options.InAllInOne:
		return identity{Ref{deploymentKind, names.Name}, names.Name, "all-in-one", "jaeger"}
	case options.InAgent:
		return identity{Ref{daemonSetKind, names.Plain("-agent-daemonset")}, names.Plain("-agent"), "agent", "jaeger-agent-daemonset"}
	}
	name := names.Plain("-" + string(place))
	return identity{Ref{deploymentKind, name}, name, string(place), "jaeger-" + string(place)}
}

func (r *renderer) ownLabels(process *settings.Process) map[string]string {
	id := identify(r.Names, process.Place)
	return r.labels(id.nameLabel, id.component)
}

// selector is the live one, since it cannot change. A new one holds none of
// the user's labels, so that those stay free to change.
func (r *renderer) selector(process *settings.Process) map[string]string {
	if live := r.facts.Selectors[identify(r.Names, process.Place).Ref]; len(live) > 0 {
		return live
	}
	selector := r.ownLabels(process)
	maps.DeleteFunc(selector, func(key, own string) bool {
		user, set := process.Pod.Labels[key]
		return set && user != own && !slices.Contains(settings.IdentityLabels, key)
	})
	return selector
}

func (r *renderer) podLabels(process *settings.Process) map[string]string {
	return merged(withUserLabels(r.ownLabels(process), process.Pod.Labels), r.selector(process))
}

// serviceSelector is the live one for as long as it finds the process's pods.
func (r *renderer) serviceSelector(name string, process *settings.Process) map[string]string {
	live := r.facts.Selectors[Ref{serviceKind, name}]
	if live[settings.ComponentLabel] != "" && live[settings.InstanceLabel] != "" && labels.SelectorFromValidatedSet(live).Matches(labels.Set(r.podLabels(process))) {
		return live
	}
	own, selector := r.ownLabels(process), maps.Clone(r.selector(process))
	maps.DeleteFunc(selector, func(key, _ string) bool { return own[key] == "" })
	return selector
}
