// Package v1 is the jaegertracing.io/v1 API. It has every field of jaeger-operator 1.65, and a few more.
//
// The schema has no enums and no defaults, because admission reads several spellings
// of a word and because jaeger-operator may still write objects of this kind.
//
// +kubebuilder:object:generate=true
// +groupName=jaegertracing.io
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion is the API group and version of this package.
	GroupVersion = schema.GroupVersion{Group: "jaegertracing.io", Version: "v1"}
	// JaegerKind names the Jaeger kind.
	JaegerKind = GroupVersion.WithKind("Jaeger")
)

// AddToScheme registers this package's kinds.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Jaeger{}, &JaegerList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
