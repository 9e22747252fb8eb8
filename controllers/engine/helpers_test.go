package engine

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

// The tests of this package cover the decisions that need no request. Those that do are tested on a real API server in e2e.

const (
	ownerUID           = "owner-uid"
	predecessorManager = "old-operator"
)

var (
	anOwner      = ownerID{"widget", types.NamespacedName{Namespace: "ns", Name: "a"}}
	anotherOwner = ownerID{"widget", types.NamespacedName{Namespace: "ns", Name: "b"}}
	aChild       = newRef(configMapKind.WithVersion("v1"), "ns", "a-config")
)

// newApplier returns an applier for anOwner, with an empty inventory and a kind that has a predecessor. It has no client.
func newApplier() *applier {
	store := &ownerStore{kind: schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Widget"}}
	object := &stored{ObjectMeta: metav1.ObjectMeta{Namespace: anOwner.Namespace, Name: anOwner.Name, UID: ownerUID}}
	widget := newOwner(anOwner, store, object, &commonv1.Status{})
	return &applier{scope: &scope{
		owner:    widget,
		takeover: &takeover{owner: widget, managers: []string{predecessorManager}, labels: func() labels.Set { return nil }},
		journal:  &journal{owner: widget},
	}}
}

// appliedChild returns a child that is just as the last reconcile left it, and lists it in the inventory.
func appliedChild(a *applier) *desired {
	a.owner.inventory.set(aChild, commonv1.InventoryEntry{UID: "child-uid", Fields: "fields"})
	return &desired{ref: aChild, hash: "hash", live: &observed{
		ObjectMeta: metav1.ObjectMeta{UID: "child-uid"},
		ref:        aChild,
		traits:     traits{owner: anOwner, controllerUID: ownerUID, hash: "hash", fields: "fields", health: health{ready: true}},
	}}
}

// makeStranger replaces the live child with an object that someone else made.
func makeStranger(child *desired) {
	child.live = &observed{ObjectMeta: metav1.ObjectMeta{UID: "stranger-uid"}, ref: child.ref}
}

func parse(t *testing.T, manifest string) *unstructured.Unstructured {
	t.Helper()
	text, err := yaml.YAMLToJSON([]byte(manifest))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	obj := &unstructured.Unstructured{}
	NewWithT(t).Expect(obj.UnmarshalJSON(text)).To(Succeed())
	return obj
}

func mustDesire(t *testing.T, object plan.Object, manifest string) *desired {
	t.Helper()
	object.Manifest = parse(t, manifest)
	child, err := newDesired(object)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return child
}
