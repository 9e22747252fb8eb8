// Package webhooks is admission for any kind: decoding, patches, ratcheting,
// warnings and access reviews. Its subpackages hold each kind's pure rules.
package webhooks

import (
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/platform"
)

// Rules are one kind's admission. T is a pointer to its API type and S is the
// typed settings that rendering takes.
type Rules[T metav1.Object, S any] interface {
	// Admit normalises and defaults obj in place, reports every finding, and
	// returns the settings, which count only if no error was reported.
	//
	// The caller works out what changed: a filled field is a default, and a changed
	// value is a rewrite, which it warns about and withholds from GitOps tools.
	// Admit must be pure, safe for concurrent use, and change nothing the second time.
	Admit(obj T, facts platform.Facts, report *Report) S
}

// AccessRules may be implemented by Rules whose specs lend Usher's rights to the requester.
type AccessRules[T metav1.Object] interface {
	// Access lists the rights that the requester must hold. old is nil on a create and on a handover.
	Access(old, obj T) []Access
}

// Access is one right that a requester must hold.
type Access struct {
	// Path is the field that needs the right.
	Path *field.Path
	// Attributes describe the right.
	Attributes authorizationv1.ResourceAttributes
	// Why completes the refusal, as in "pods run with this account".
	Why string
}

// SharedRules may be implemented by the Rules of a kind that another operator also serves.
type SharedRules interface {
	// Foreign reports whether obj belongs to another operator, and how to hand it over.
	// Usher neither rewrites, refuses nor reconciles a foreign object.
	Foreign(obj metav1.Object) (handover string, foreign bool)
}
