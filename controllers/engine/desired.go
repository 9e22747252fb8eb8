package engine

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

// desired is one rendered child, marked and ready to send.
type desired struct {
	plan.Object
	ref     ref
	content *unstructured.Unstructured
	hash    string
	task    string
	// needsFinalizer is true if the child must go with its owner and the garbage collector cannot see to that.
	needsFinalizer bool
	// live is its state before this pass, or nil if it is absent as far as is known.
	live *observed
}

// desire always returns a child with a ref, so that an error can name it.
func (p *pass) desire(object plan.Object) (*desired, error) {
	child := &desired{Object: object}
	content, err := object.Unstructured()
	if err != nil {
		return child, err
	}
	kind := content.GroupVersionKind()
	child.content, child.ref = content, newRef(kind, content.GetNamespace(), content.GetName())
	if p.facts.Lacks(kind) {
		return child, plan.Wait(commonv1.ReasonAPINotFound, "the cluster does not serve %s: install that API, or remove what asks for %s", kind.GroupKind(), child.ref)
	}
	namespaced, err := p.client.Namespaced(kind)
	if err != nil {
		return child, err
	}
	if !namespaced {
		content.SetNamespace("")
	} else if content.GetNamespace() == "" {
		content.SetNamespace(p.owner.Namespace)
	}
	child.ref.Namespace = content.GetNamespace()
	prepareForApply(content)
	// This is not part of preparing, so that a preview stays readable.
	if child.ref.kind == secretKind {
		if err := moveStringData(content); err != nil {
			return child, err
		}
	}
	p.mark(child)
	return child, child.seal()
}

func (p *pass) mark(child *desired) {
	content := child.content
	outlivesOwner := isProtected(child.ref.kind, content.GetAnnotations()) || p.delegated() && p.delegation.Orphan
	// The garbage collector takes an owner in another namespace for absent, and never collects a cluster-scoped child of a namespaced one.
	referenceIsLegal := p.owner.Namespace == "" || p.owner.Namespace == child.ref.Namespace
	switch {
	case outlivesOwner:
	case referenceIsLegal:
		content.SetOwnerReferences(append(content.GetOwnerReferences(), p.ownerReference()))
	default:
		child.needsFinalizer = true
	}

	setLabel(content, commonv1.OwnerKindLabel, p.owner.kind)
	setAnnotation(content, commonv1.OwnerAnnotation, p.owner.annotation())
	if child.Keep {
		setAnnotation(content, commonv1.PruneAnnotation, "false")
	}
	if child.RunOnce {
		child.task = shortHash([]byte(child.Task))
		setAnnotation(content, commonv1.TaskAnnotation, child.task)
	}
}

func (p *pass) ownerReference() metav1.OwnerReference {
	reference := *metav1.NewControllerRef(p.parent, p.parents.kind)
	if p.delegated() {
		// Blocking a deletion takes a right on the owner, which the account need not have.
		reference.BlockOwnerDeletion = nil
	}
	return reference
}

// seal stamps the content with its own hash.
func (d *desired) seal() error {
	text, err := json.Marshal(d.content.Object)
	if err != nil {
		return fmt.Errorf("encoding the object: %w", err)
	}
	d.hash = shortHash(text)
	setAnnotation(d.content, commonv1.HashAnnotation, d.hash)
	return nil
}

// prepareForApply rewrites the few things that server-side apply handles badly.
func prepareForApply(obj *unstructured.Unstructured) {
	// A manifest exported from a cluster has these, and they would be refused or act as preconditions.
	delete(obj.Object, "status")
	for _, name := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", name)
	}
	switch obj.GroupVersionKind().GroupKind() {
	case clusterRoleKind:
		if obj.Object["aggregationRule"] != nil {
			// The rules of an aggregated role belong to the aggregation controller.
			delete(obj.Object, "rules")
		}
	case deploymentKind:
		spellOutRollingUpdate(obj)
	}
}

// moveStringData makes a removed key go: nobody owns what stringData turns into (kubernetes#108008).
func moveStringData(secret *unstructured.Unstructured) error {
	text, _ := secret.Object["stringData"].(map[string]any)
	if len(text) == 0 {
		return nil
	}
	data, _ := secret.Object["data"].(map[string]any)
	if data == nil {
		data = map[string]any{}
	}
	for key, value := range text {
		plain, ok := value.(string)
		if !ok && value != nil {
			return errors.New("stringData." + key + " must be a string: put it in quotes")
		}
		data[key] = base64.StdEncoding.EncodeToString([]byte(plain))
	}
	secret.Object["data"] = data
	delete(secret.Object, "stringData")
	return nil
}

// spellOutRollingUpdate owns the block that the server would default. Left unowned, it
// could not be removed, and the server refuses a switch to Recreate while it is there.
func spellOutRollingUpdate(deployment *unstructured.Unstructured) {
	if strategy, _, _ := unstructured.NestedString(deployment.Object, "spec", "strategy", "type"); strategy != "" && strategy != "RollingUpdate" {
		return
	}
	// An error means a manifest of the wrong shape, which the server will describe better.
	_ = unstructured.SetNestedField(deployment.Object, "RollingUpdate", "spec", "strategy", "type")
	for _, name := range []string{"maxSurge", "maxUnavailable"} {
		path := []string{"spec", "strategy", "rollingUpdate", name}
		if _, found, _ := unstructured.NestedFieldNoCopy(deployment.Object, path...); !found {
			_ = unstructured.SetNestedField(deployment.Object, "25%", path...)
		}
	}
}
