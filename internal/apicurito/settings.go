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
	// Expose has a Scheme, and its Type is never auto.
	Expose v1alpha1.Expose
}

// Component is what differs between the pods of the UI and those of the generator.
type Component struct {
	Image     string
	Resources corev1.ResourceRequirements
}

// UIName names every object of the UI, and is the value of its component label.
func UIName(resource string) string {
	return resource + "-ui"
}

// GeneratorName names every object of the generator, and is the value of its component label.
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
