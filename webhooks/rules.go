// Package webhooks holds the part of admission that all kinds share. It decodes the object, turns the rules' edits
// into a patch, and reviews the requester's rights. It also ratchets, which means that it refuses an update only for
// the errors that the update adds. Its subpackages hold each kind's rules.
package webhooks

import (
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/platform"
)

// Rules are one kind's admission rules. T is a pointer to its API type, and S is the type of the
// settings that rendering takes.
type Rules[T metav1.Object, S any] interface {
	// Admit normalises and defaults obj in place, and reports every finding. It returns the settings, which may be
	// used only if it reported no error.
	//
	// The caller works out what Admit changed. A field that was filled is a default. A value that was changed is a
	// rewrite, which gets a warning and is not stored if a GitOps tool sent the object.
	//
	// Admit must read nothing but its arguments and the rules' own fields, and must be safe for concurrent use.
	// Calling it again on its own result must change nothing.
	Admit(obj T, facts platform.Facts, report *Report) S
}

// AccessRules is implemented by the Rules of a kind whose spec can make Usher do what the requester may
// not be allowed to do.
type AccessRules[T metav1.Object] interface {
	// Access lists the rights that the requester must hold. old is nil on a create, when another operator's object is
	// handed over, and if the stored object does not decode. If obj does not decode, it holds what the reconciler will read.
	Access(old, obj T) []Access
}

// Access is one right that a requester must hold.
type Access struct {
	// Path is the field that needs the right.
	Path *field.Path
	// Attributes describe the right.
	Attributes authorizationv1.ResourceAttributes
	// Why is the reason that the refusal gives, such as "pods run with this account".
	Why string
}

// LimitRules may be implemented by Rules that have limits beyond those of every kind.
type LimitRules[T metav1.Object] interface {
	// Excesses comes before Admit, which is not called for a new resource that has any.
	Excesses(obj T) []Excess
}

// FinalizerRules may be implemented by Rules whose specs say what deleting the resource does.
type FinalizerRules[T metav1.Object] interface {
	// NeedsFinalizer reports whether the admitted obj must be stored with Usher's finalizer.
	// Unlike a reconcile, the webhook adds it in the same write, so no deletion can come in between.
	NeedsFinalizer(obj T) bool
}

// SharedRules may be implemented by the Rules of a kind that another operator also serves.
type SharedRules interface {
	// Foreign reports whether obj belongs to another operator, and how to hand it over.
	// Usher neither rewrites, refuses nor reconciles a foreign object.
	Foreign(obj metav1.Object) (handover string, foreign bool)
}
