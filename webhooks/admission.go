package webhooks

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	patcher "github.com/evanphx/json-patch/v5"
	"gomodules.xyz/jsonpatch/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/internal/platform"
)

// literalManagers are the field managers of tools that compare the stored object with their manifest value by value.
// They would show a respelled value as drift for ever, so Usher respells nothing for them.
var literalManagers = []string{"argocd-controller", "Terraform"}

// Phase says which webhook a verdict is for, so that Review can skip the work that only the other webhook needs.
type Phase int

const (
	// BothPhases asks for the whole verdict.
	BothPhases Phase = iota
	// Mutating asks for a verdict without Access.
	Mutating
	// Validating asks for a verdict without Patch and Rewrites.
	Validating
)

// Request is one write to judge.
type Request struct {
	// Object is the JSON to be stored, and Old is the JSON that it replaces, or nil.
	Object, Old []byte
	// FieldManager is empty if the client named none.
	FieldManager string
	Platform     platform.Facts
	Phase        Phase
	// Offline is true for the commands that run without a cluster. They also judge an object that
	// belongs to another operator.
	Offline bool
}

// Verdict is the answer to a Request. The write is refused if there are Errors, which here include the objections.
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

	metadata metav1.Object
}

// Apply returns the request's object as it is to be stored.
func (v *Verdict) Apply(object []byte) ([]byte, error) {
	encoded, err := json.Marshal(v.Patch)
	if err != nil {
		return nil, err
	}
	patch, err := patcher.DecodePatch(encoded)
	if err != nil {
		return nil, err
	}
	return patch.Apply(object)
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
	// access is nil for a kind whose specs lend no right.
	access AccessRules[T]
}

// New returns the admission of the kind gvk.
func New[T metav1.Object, S any](gvk schema.GroupVersionKind, rules Rules[T, S]) *Admission[T, S] {
	access, _ := rules.(AccessRules[T])
	return &Admission[T, S]{gvk: gvk, rules: rules, access: access}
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
	obj := newObject[T]()
	if decode(raw, obj, &report) {
		settings = a.rules.Admit(obj, facts, &report)
	}
	return obj, settings, report
}

// newObject allocates what the pointer type T points to.
func newObject[T metav1.Object]() T {
	obj, _ := reflect.TypeAssert[T](reflect.New(reflect.TypeFor[T]().Elem()))
	return obj
}

// Review judges one write. An error means that it could not be judged.
func (a *Admission[T, S]) Review(req Request) (Verdict, error) {
	var verdict Verdict
	obj := newObject[T]()
	decoded := decode(req.Object, obj, &verdict.Report)
	verdict.metadata = metadataOf(obj, req.Object, &verdict.Report)
	if handover, foreign := a.handover(verdict.metadata); foreign && !req.Offline {
		return Verdict{Foreign: true, Report: Report{Warnings: []Warning{newWarning("", handover)}}}, nil
	}
	if decoded {
		if err := a.normalize(obj, req, &verdict); err != nil {
			return Verdict{}, err
		}
	}

	var old T
	if req.Old != nil && (verdict.Failed() || len(verdict.Objections) > 0 || a.reviewsAccess(req.Phase)) {
		// An update that hands the object over from another operator is judged as a create, because Usher never
		// checked the stored object.
		if stored, _, known := a.Admit(req.Old, req.Platform); !a.Foreign(metadataOf(stored, req.Old, &known)) {
			verdict.ratchet(known)
			old = stored
		}
	}
	if a.reviewsAccess(req.Phase) {
		verdict.Access = a.access.Access(old, obj)
	}
	verdict.Errors, verdict.Objections = append(verdict.Errors, verdict.Objections...), nil
	verdict.shorten()
	return verdict, nil
}

func (a *Admission[T, S]) reviewsAccess(phase Phase) bool {
	return a.access != nil && phase != Mutating
}

// normalize runs the rules and records their edits as a patch.
func (a *Admission[T, S]) normalize(obj T, req Request, verdict *Verdict) error {
	if req.Phase == Validating {
		a.rules.Admit(obj, req.Platform, &verdict.Report)
		allowsRewrites(obj, &verdict.Report)
		return nil
	}
	manager := req.manager(obj)
	// The managed fields are dropped before encoding, because they are often larger than the spec and no
	// rule reads them.
	obj.SetManagedFields(nil)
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
	verdict.record(changes, allowsRewrites(obj, &verdict.Report) && !slices.Contains(literalManagers, manager))
	return nil
}

// manager returns the field manager of the request. If the client named none, the API server records the write under
// the client's user agent. The admission request does not carry that, so manager takes it from the latest entry in
// managedFields. It does not do so offline, where the entries describe only earlier writes.
func (r Request) manager(obj metav1.Object) string {
	if r.FieldManager != "" || r.Offline {
		return r.FieldManager
	}
	var latest metav1.ManagedFieldsEntry
	for _, entry := range obj.GetManagedFields() {
		if entry.Subresource == "" && entry.Time != nil && (latest.Time == nil || !entry.Time.Before(latest.Time)) {
			latest = entry
		}
	}
	return latest.Manager
}

// allowsRewrites reports whether the usher.dev/normalize annotation lets Usher respell values. It refuses a value of
// the annotation that is neither true nor false.
func allowsRewrites(obj metav1.Object, report *Report) bool {
	choice := obj.GetAnnotations()[commonv1.NormalizeAnnotation]
	Word(report, field.NewPath("metadata", "annotations").Key(commonv1.NormalizeAnnotation), &choice, "true", "false")
	return choice != "false"
}

// record adds the changes to the verdict. A default always goes into the patch. A respelled value always gets a
// warning, but goes into the patch only if rewrite is set.
func (v *Verdict) record(changes []change, rewrite bool) {
	fate := "stored as"
	if !rewrite {
		fate = "left as it is and read as"
	}
	for _, c := range changes {
		if c.sent != nil {
			v.Rewrites = append(v.Rewrites, newWarning(c.path.String(), fmt.Sprintf("%s is %s %s", describe(c.sent), fate, describe(c.value))))
		}
		if c.sent == nil || rewrite {
			v.Patch = append(v.Patch, c.operation())
		}
	}
}
