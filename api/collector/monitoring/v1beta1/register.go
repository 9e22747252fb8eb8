// Package v1beta1 holds the CollectorConfig kind of monitoring.opni.io.
//
// +kubebuilder:object:generate=true
// +groupName=monitoring.opni.io
package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "monitoring.opni.io", Version: "v1beta1"}

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &CollectorConfig{}, &CollectorConfigList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
