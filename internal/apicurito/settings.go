// Package apicurito holds what admission hands to rendering, so that neither imports the other.
package apicurito

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/expose"
)

// Settings is a valid spec with every default resolved.
type Settings struct {
	Replicas      int32
	UI, Generator Component
	PullSecrets   []string
	// GeneratorURL is empty unless the spec overrides it.
	GeneratorURL string
	// Expose is spec.expose with its defaults resolved: Scheme is set, and Type is never auto.
	Expose v1alpha1.Expose
}

// Component is what differs between the pods of the UI and those of the generator.
type Component struct {
	Image     string
	Resources corev1.ResourceRequirements
}

// UIName returns the name of the UI's objects, which is also the value of their component label.
func UIName(resource string) string {
	return resource + "-ui"
}

// GeneratorName returns the name of the generator's objects, which is also the value of their component label.
func GeneratorName(resource string) string {
	return resource + "-generator"
}

// Parents lists the Gateways to which an HTTPRoute attaches.
func Parents(spec v1alpha1.Expose) []expose.Parent {
	parents := make([]expose.Parent, len(spec.ParentRefs))
	for i, ref := range spec.ParentRefs {
		parents[i] = expose.Parent(ref)
	}
	return parents
}
