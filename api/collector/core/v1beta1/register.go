// Package v1beta1 holds the Collector kind of core.opni.io.
//
// +kubebuilder:object:generate=true
// +groupName=core.opni.io
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "core.opni.io", Version: "v1beta1"}

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Collector{}, &CollectorList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
