package expose

import (
	"cmp"

	"github.com/usher-operator/usher/internal/platform"
)

// Termination says where a Route's TLS ends.
type Termination string

const (
	// Edge ends TLS at the router, which speaks plain HTTP to the Service.
	Edge Termination = "edge"
	// Reencrypt makes the router speak TLS to a Service that has a serving certificate.
	Reencrypt Termination = "reencrypt"
)

// Route is an OpenShift Route to one Service.
type Route struct {
	Meta Meta
	// Host may be empty, and the platform then assigns one. Setting it
	// takes the rights to create and update routes/custom-host.
	Host string
	// Path limits the Route to a prefix.
	Path    string
	Service string
	// Port is the name of one of the Service's ports. It may be empty if there is only one.
	Port string
	// Termination defaults to Edge.
	Termination Termination
}

// Manifest returns the Route as an object that a kind's Render can put in its plan.
func (r Route) Manifest() any {
	spec := routeSpec{
		Host: r.Host,
		Path: r.Path,
		To:   routeTarget{Kind: "Service", Name: r.Service},
		Port: routePort{TargetPort: r.Port},
		TLS:  routeTLS{Termination: cmp.Or(r.Termination, Edge)},
	}
	return Manifest(platform.Route, r.Meta, spec)
}

type routeSpec struct {
	Host string      `json:"host,omitempty"`
	Path string      `json:"path,omitempty"`
	To   routeTarget `json:"to"`
	Port routePort   `json:"port,omitzero"`
	TLS  routeTLS    `json:"tls"`
}

type routeTarget struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

type routePort struct {
	TargetPort string `json:"targetPort"`
}

type routeTLS struct {
	Termination Termination `json:"termination"`
}
