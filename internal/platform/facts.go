// Package platform says which optional APIs a cluster serves. These facts are
// all that admission may know about the cluster.
package platform

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// The APIs that Usher uses when a cluster has them.
var (
	Route             = optionalAPI("route.openshift.io/v1", "Route")
	ConsoleLink       = optionalAPI("console.openshift.io/v1", "ConsoleLink")
	ConsoleYAMLSample = optionalAPI("console.openshift.io/v1", "ConsoleYAMLSample")
	Elasticsearch     = optionalAPI("logging.openshift.io/v1", "Elasticsearch")
	HTTPRoute         = optionalAPI("gateway.networking.k8s.io/v1", "HTTPRoute")
	ServiceMonitor    = optionalAPI("monitoring.coreos.com/v1", "ServiceMonitor")
	PodMonitor        = optionalAPI("monitoring.coreos.com/v1", "PodMonitor")
)

// optional is filled while the variables above are initialised.
var optional []schema.GroupVersionKind

func optionalAPI(apiVersion, kind string) schema.GroupVersionKind {
	api := schema.FromAPIVersionAndKind(apiVersion, kind)
	optional = append(optional, api)
	return api
}

// Optional lists every API that Usher discovers instead of assuming.
func Optional() []schema.GroupVersionKind {
	return slices.Clone(optional)
}

// Facts is an immutable set of served APIs. The zero value is a cluster with no optional API.
type Facts struct {
	served []schema.GroupVersionKind
}

// With returns the facts of a cluster that serves exactly these optional APIs.
func With(served ...schema.GroupVersionKind) Facts {
	return Facts{served: slices.Clone(served)}
}

// Named returns the facts that the offline commands assume for a --platform word.
// APIs that a spec must ask for by name are taken to exist on both platforms.
func Named(name string) (Facts, error) {
	switch strings.ToLower(name) {
	case "kubernetes":
		return With(HTTPRoute, ServiceMonitor, PodMonitor), nil
	case "openshift":
		return With(Optional()...), nil
	}
	return Facts{}, fmt.Errorf("unknown platform %q: use kubernetes or openshift", name)
}

// Has reports whether the cluster serves an optional API.
func (f Facts) Has(api schema.GroupVersionKind) bool {
	return slices.Contains(f.served, api)
}

// Lacks reports whether api is optional and the cluster does not serve it.
func (f Facts) Lacks(api schema.GroupVersionKind) bool {
	return !f.Has(api) && slices.Contains(optional, api)
}

// OpenShift reports whether the cluster is OpenShift, which is known by its Route API.
func (f Facts) OpenShift() bool {
	return f.Has(Route)
}
