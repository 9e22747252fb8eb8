package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// takeoverManager holds a predecessor's pod template for a moment.
const takeoverManager = client.FieldOwner("usher-takeover")

// errPredecessor restarts a pass that has met a predecessor's child. A takeover is found
// that way, and not by looking first, so that a new resource costs no read.
var errPredecessor = errors.New("a predecessor's children exist")

// predecessor is a Predecessor bound to one resource.
type predecessor struct {
	managers []string
	labels   func() labels.Set
	keep     func(objectID) bool
}

func (r *reconciler[T, S, F]) predecessorOf(obj T) *predecessor {
	if r.Predecessor == nil {
		return nil
	}
	return &predecessor{
		managers: r.Predecessor.Managers,
		labels:   func() labels.Set { return r.Predecessor.Labels(obj) },
		keep:     func(id objectID) bool { return r.Predecessor.Keep != nil && r.Predecessor.Keep(obj, id.kind, id.Name) },
	}
}

func (pre *predecessor) wrote(entry metav1.ManagedFieldsEntry) bool {
	return slices.Contains(pre.managers, entry.Manager) || entry.Manager == untrackedManager
}

// inherited reports whether the predecessor made live, or has had it back since Usher last applied it.
func (p *pass) inherited(live *observed) bool {
	if p.predecessor == nil || live.controllerUID != string(p.parent.GetUID()) {
		return false
	}
	return live.hash == "" && p.inventory.get(live.ref.objectID).Fields == "" || live.updatedBy(p.predecessor.managers)
}

// takeoverUnderway reports whether an earlier pass listed inherited children and did not finish with them.
func (p *pass) takeoverUnderway() bool {
	return p.predecessor != nil && p.surveyed == nil &&
		p.inventory.any(func(entry inventoryEntry) bool { return entry.Fields == "" })
}

// survey finds the predecessor's children and stores them in the inventory before any is
// changed. Those that Usher does not render are then pruned, whenever the process is killed.
func (p *pass) survey(ctx context.Context) error {
	surveyed := map[objectID]*observed{}
	added := false
	for _, kind := range p.childKinds {
		children, err := p.listInherited(ctx, kind)
		if err != nil {
			return failed(commonv1.ReasonGatherFailed, fmt.Errorf("listing the %ss of the previous operator: %w", kind.Kind, err))
		}
		for _, live := range children {
			id := live.ref.objectID
			surveyed[id] = live
			if !p.inventory.has(id) && !p.predecessor.keep(id) {
				p.inventory.set(live.ref, commonv1.InventoryEntry{UID: live.UID})
				added = true
			}
		}
	}
	if added {
		if err := p.checkpoint(ctx); err != nil {
			return failed(commonv1.ReasonApplyFailed, err)
		}
	}
	p.surveyed, p.first = surveyed, false
	return nil
}

func (p *pass) listInherited(ctx context.Context, kind schema.GroupVersionKind) ([]*observed, error) {
	if p.facts.Lacks(kind) {
		return nil, nil
	}
	resource, err := childResource(p.client, kind, p.owner.Namespace)
	if err != nil {
		return nil, err
	}
	items, err := resource.List(ctx, metav1.ListOptions{LabelSelector: p.predecessor.labels().String()})
	if err != nil {
		return nil, err
	}
	var children []*observed
	for _, item := range items {
		if live := observe(kind, item); p.inherited(live) {
			children = append(children, live)
		}
	}
	return children, nil
}

// inherit takes over the predecessor's fields, and a workload's whole pod template.
func (p *pass) inherit(ctx context.Context, child *desired) error {
	if child.ref.kind != deploymentKind && child.ref.kind != daemonSetKind {
		return p.absorb(ctx, child, p.predecessor.wrote)
	}
	live, err := p.fetchWhole(ctx, child.ref)
	if err != nil {
		return err
	}
	// What a webhook injected, such as a sidecar, belongs to nobody and so cannot be
	// removed. Applying the template as it stands changes nothing but gives it an owner.
	template, _, _ := unstructured.NestedFieldNoCopy(live.Object, "spec", "template")
	if _, err := p.send(ctx, child.ref, child.withSpecField("template", template), takeoverManager, client.ForceOwnership); err != nil {
		return err
	}
	return p.absorb(ctx, child, func(entry metav1.ManagedFieldsEntry) bool {
		return p.predecessor.wrote(entry) || entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.GetRawString(), `"f:template"`)
	})
}
