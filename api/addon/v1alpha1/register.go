// Package v1alpha1 is the usher.dev API: Addon, which applies any manifests
// with the rights of a named service account.
//
// +kubebuilder:object:generate=true
// +groupName=usher.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion names this API.
	GroupVersion = schema.GroupVersion{Group: "usher.dev", Version: "v1alpha1"}
	// AddonKind names the Addon kind.
	AddonKind = GroupVersion.WithKind("Addon")
)

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Addon{}, &AddonList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
