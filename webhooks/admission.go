package webhooks

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"gomodules.xyz/jsonpatch/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/internal/platform"
)

// literalManagers compare the stored object with their manifest value by value,
// so any rewrite shows as drift for ever.
var literalManagers = []string{"argocd-controller", "Terraform"}

// Request is one write to judge.
type Request struct {
	// Object is the JSON to be stored, and Old is the JSON that it replaces, or nil.
	Object, Old  []byte
	FieldManager string
	Platform     platform.Facts
	// Offline judges even an object that belongs to another operator.
	Offline bool
}

// Verdict is the answer to a Request. The write is refused if there are Errors.
type Verdict struct {
	Report
	// Patch turns the request's object into the one to store.
	Patch []jsonpatch.Operation
	// Rewrites has one warning for each value that is stored, or read, in another spelling.
	Rewrites []Warning
	// Access lists the rights that the requester must hold.
	Access []Access
	// Foreign is set for an object that belongs to another operator.
	Foreign bool
}

// Reviewer is an Admission of any kind.
type Reviewer interface {
	GVK() schema.GroupVersionKind
	Review(Request) (Verdict, error)
}

// Admission runs one kind's Rules. The webhook, the offline commands and the
// reconciler all go through it, so they cannot disagree.
type Admission[T metav1.Object, S any] struct {
	gvk   schema.GroupVersionKind
	rules Rules[T, S]
}

// New returns the admission of the kind gvk.
func New[T metav1.Object, S any](gvk schema.GroupVersionKind, rules Rules[T, S]) *Admission[T, S] {
	return &Admission[T, S]{gvk: gvk, rules: rules}
}

// GVK names the kind that is admitted.
func (a *Admission[T, S]) GVK() schema.GroupVersionKind {
	return a.gvk
}

// Foreign reports whether obj belongs to another operator.
func (a *Admission[T, S]) Foreign(obj metav1.Object) bool {
	_, foreign := a.handover(obj)
	return foreign
}

func (a *Admission[T, S]) handover(obj metav1.Object) (string, bool) {
	if shared, ok := a.rules.(SharedRules); ok {
		return shared.Foreign(obj)
	}
	return "", false
}

// Admit decodes raw and runs the rules on it in memory.
// The object is never nil, but is complete only if the report has no error.
func (a *Admission[T, S]) Admit(raw []byte, facts platform.Facts) (T, S, Report) {
	var report Report
	var settings S
	obj := a.Empty()
	if decode(raw, obj, &report) {
		settings = a.rules.Admit(obj, facts, &report)
	}
	return obj, settings, report
}

// Empty returns a new, empty object of the kind.
func (a *Admission[T, S]) Empty() T {
	obj, _ := reflect.TypeAssert[T](reflect.New(reflect.TypeFor[T]().Elem()))
	return obj
}

// Review judges one write. An error means that it could not be judged.
func (a *Admission[T, S]) Review(req Request) (Verdict, error) {
	var verdict Verdict
	obj := a.Empty()
	decoded := decode(req.Object, obj, &verdict.Report)
	if handover, foreign := a.handover(obj); foreign && !req.Offline {
		return Verdict{Foreign: true, Report: Report{Warnings: []Warning{newWarning("", handover)}}}, nil
	}
	if decoded {
		if err := a.normalize(obj, req, &verdict); err != nil {
			return Verdict{}, err
		}
	}

	var old T
	if req.Old != nil {
		// A handover is judged as a create: nothing that Usher never checked is carried over.
		if stored, _, known := a.Admit(req.Old, req.Platform); !a.Foreign(stored) {
			old = stored
			verdict.ratchet(known.Errors)
			if rules, ok := a.rules.(UpdateRules[T]); ok && decoded {
				rules.AdmitUpdate(old, obj, &verdict.Report)
			}
		}
	}
	if rules, ok := a.rules.(AccessRules[T]); ok {
		verdict.Access = rules.Access(old, obj)
	}
	verdict.shorten()
	return verdict, nil
}

// normalize runs the rules and records their edits as a patch.
func (a *Admission[T, S]) normalize(obj T, req Request, verdict *Verdict) error {
	before, err := json.Marshal(obj)
	if err != nil {
		return fmt.Errorf("encoding the object: %w", err)
	}
	a.rules.Admit(obj, req.Platform, &verdict.Report)
	after, err := json.Marshal(obj)
	if err != nil {
		return fmt.Errorf("encoding the defaulted object: %w", err)
	}
	changes, err := findChanges(before, after, req.Object, req.Old)
	if err != nil {
		return err
	}

	rewrite := mayRewrite(obj, req.FieldManager, &verdict.Report)
	for _, c := range changes {
		if c.sent != nil {
			fate := "stored as"
			if !rewrite {
				fate = "left as it is and read as"
			}
			verdict.Rewrites = append(verdict.Rewrites, newWarning(c.path.String(), fmt.Sprintf("%s is %s %s", describe(c.sent), fate, describe(c.value))))
		}
		if c.sent == nil || rewrite {
			verdict.Patch = append(verdict.Patch, c.operation())
		}
	}
	return nil
}

func mayRewrite(obj metav1.Object, fieldManager string, report *Report) bool {
	choice := obj.GetAnnotations()[commonv1.NormalizeAnnotation]
	Word(report, field.NewPath("metadata", "annotations").Key(commonv1.NormalizeAnnotation), &choice, "true", "false")
	return choice != "false" && !slices.Contains(literalManagers, fieldManager)
}

// ratchet turns the errors that the stored object already had into warnings,
// so that a stricter rule never blocks an unrelated edit.
func (v *Verdict) ratchet(known field.ErrorList) {
	identify := func(err *field.Error) string {
		value, _ := json.Marshal(err.BadValue)
		return fmt.Sprintf("%s\x00%s\x00%s", err.Field, string(err.Type), value)
	}
	existing := make(map[string]bool, len(known))
	for _, err := range known {
		existing[identify(err)] = true
	}
	v.Errors = slices.DeleteFunc(v.Errors, func(err *field.Error) bool {
		if !existing[identify(err)] {
			return false
		}
		v.Warnings = append(v.Warnings, newWarning(err.Field, "still invalid, so the resource stays Stalled: "+err.ErrorBody()))
		return true
	})
}
