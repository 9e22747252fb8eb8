// Package expose checks and renders the objects that publish a Service: OpenShift's Route and ConsoleLink, and the
// Gateway API's HTTPRoute. It declares the few fields that Usher sets in them, so that the binary does not have to
// import the Go modules of those APIs.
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

// Manifest builds an object of any API whose Go types Usher does not import. A kind's Render can put the
// result in its plan.
func Manifest(kind schema.GroupVersionKind, meta Meta, spec any) any {
	return object{
		TypeMeta: metav1.TypeMeta{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind},
		Metadata: meta,
		Spec:     spec,
	}
}
