// Package v1alpha1 is the Apicurito API: a superset of the Apicurito operator's.
//
// +kubebuilder:object:generate=true
// +groupName=apicur.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of this API.
var GroupVersion = schema.GroupVersion{Group: "apicur.io", Version: "v1alpha1"}

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Apicurito{}, &ApicuritoList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
