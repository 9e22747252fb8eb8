// Package expose checks and renders what publishes a Service. For OpenShift's Route and
// ConsoleLink, and the Gateway API's HTTPRoute, it spells out the few fields that Usher owns,
// so that the binary needs neither API's module.
package expose

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Meta is the metadata of a rendered object.
type Meta struct {
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type object struct {
	metav1.TypeMeta `json:",inline"`
	Metadata        Meta `json:"metadata"`
	Spec            any  `json:"spec"`
}

// Manifest returns an object of any optional API as a plan takes it.
func Manifest(kind schema.GroupVersionKind, meta Meta, spec any) any {
	return object{
		TypeMeta: metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind},
		Metadata: meta,
		Spec:     spec,
	}
}
