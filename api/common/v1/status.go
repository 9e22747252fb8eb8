// Package v1 holds the part of the status that all of Usher's kinds share.
//
// +kubebuilder:object:generate=true
package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Condition types, with the meanings that kstatus gives them.
const (
	// ConditionReady is true when every child is applied and ready.
	ConditionReady = "Ready"
	// ConditionReconciling is present while Usher works or waits.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present while no progress is possible without a person.
	ConditionStalled = "Stalled"
)

// Condition reasons that any kind may report.
const (
	ReasonReady                  = "Ready"
	ReasonProgressing            = "Progressing"
	ReasonSuspended              = "Suspended"
	ReasonInvalidSpec            = "InvalidSpec"
	ReasonSecretNotFound         = "SecretNotFound"
	ReasonServiceAccountNotFound = "ServiceAccountNotFound"
	ReasonAPINotFound            = "APINotFound"
	ReasonGatherFailed           = "GatherFailed"
	ReasonRenderFailed           = "RenderFailed"
	ReasonNameConflict           = "NameConflict"
	ReasonApplyFailed            = "ApplyFailed"
	ReasonPruneFailed            = "PruneFailed"
	ReasonChildFailed            = "ChildFailed"
)

// Annotations that users may set.
const (
	// NormalizeAnnotation set to "false" on a resource makes admission warn about
	// a value that it would otherwise rewrite.
	NormalizeAnnotation = "usher.dev/normalize"
	// ReconcileAnnotation on a resource applies every child again whenever its value changes.
	ReconcileAnnotation = "usher.dev/reconcile"
	// PruneAnnotation set to "false" on a child keeps it when it is no longer rendered.
	PruneAnnotation = "usher.dev/prune"
	// IgnoreAnnotation, with any value, on a child stops Usher from updating or pruning it.
	IgnoreAnnotation = "addons.k8s.io/ignore"
)

// Status is inlined in the status of every kind that Usher reconciles.
type Status struct {
	// ObservedGeneration is the metadata.generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Ready, Reconciling and Stalled.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Inventory lists the objects that Usher manages for this resource.
	// +optional
	// +listType=atomic
	Inventory []InventoryEntry `json:"inventory,omitempty"`

	// LastHandledReconcile is the value of the usher.dev/reconcile annotation
	// that Usher last acted on.
	// +optional
	LastHandledReconcile string `json:"lastHandledReconcile,omitempty"`
}

// InventoryEntry records one child.
type InventoryEntry struct {
	// ID is the child's apiVersion, kind, namespace and name, joined by spaces.
	ID string `json:"id"`

	// UID is the child's UID. It is absent until the child is known to exist.
	// +optional
	UID types.UID `json:"uid,omitempty"`

	// Fields is a hash of the names of the fields that Usher owned after its last apply.
	// +optional
	Fields string `json:"fields,omitempty"`

	// Done marks a one-off Job that has finished, so that it never runs again.
	// +optional
	Done bool `json:"done,omitempty"`
}
