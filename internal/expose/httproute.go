package expose

import (
	"cmp"

	"github.com/usher-operator/usher/internal/platform"
)

// HTTPRoute is a Gateway API route to Services in its own namespace.
type HTTPRoute struct {
	Meta    Meta
	Parents []Parent
	// Hosts may be empty, which means every host of the parents' listeners.
	Hosts []string
	Rules []Rule
}

// Parent names a Gateway, or one of its listeners. Only Name is required.
type Parent struct {
	Group       string `json:"group,omitempty"`
	Kind        string `json:"kind,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	Name        string `json:"name"`
	SectionName string `json:"sectionName,omitempty"`
	Port        int32  `json:"port,omitempty" validate:"min=0,max=65535"`
}

// Rule sends the requests under one path prefix to a Service.
type Rule struct {
	// Prefix defaults to /.
	Prefix  string
	Service string
	Port    int32
}

// Manifest returns the HTTPRoute as an object that a kind's Render can put in its plan.
func (r HTTPRoute) Manifest() any {
	spec := httpRouteSpec{ParentRefs: r.Parents, Hostnames: r.Hosts}
	for _, rule := range r.Rules {
		spec.Rules = append(spec.Rules, httpRule{
			Matches:     []httpMatch{{Path: httpPath{Type: "PathPrefix", Value: cmp.Or(rule.Prefix, "/")}}},
			BackendRefs: []httpBackend{{Name: rule.Service, Port: rule.Port}},
		})
	}
	return Manifest(platform.HTTPRoute, r.Meta, spec)
}

type httpRouteSpec struct {
	ParentRefs []Parent   `json:"parentRefs,omitempty"`
	Hostnames  []string   `json:"hostnames,omitempty"`
	Rules      []httpRule `json:"rules,omitempty"`
}

type httpRule struct {
	Matches     []httpMatch   `json:"matches"`
	BackendRefs []httpBackend `json:"backendRefs"`
}

type httpMatch struct {
	Path httpPath `json:"path"`
}

type httpPath struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

type httpBackend struct {
	Name string `json:"name"`
	Port int32  `json:"port"`
}
