package engine

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// prune deletes the children that are no longer rendered. It runs only after a complete apply.
func (p *pass) prune(ctx context.Context) error {
	if err := p.release(ctx, func(id objectID) bool { return !p.rendered[id] }, p.pruneChild); err != nil {
		return err
	}
	return failed(commonv1.ReasonPruneFailed, p.setFinalizer(ctx, p.needsFinalizer()))
}

// release calls act on each selected child that still exists, newest first, and takes it
// out of the inventory if act says so. A child that act fails on stays listed.
func (p *pass) release(ctx context.Context, selected func(objectID) bool, act func(context.Context, *observed) (bool, error)) error {
	p.listUnrecordedChildren()
	var failures []error
	for _, entry := range slices.Backward(p.inventory.list()) {
		if !selected(entry.ref.objectID) {
			continue
		}
		live, err := p.findRecorded(ctx, entry)
		released := live == nil
		if live != nil {
			released, err = act(ctx, live)
		}
		if err != nil {
			p.count(opFailed)
			failures = append(failures, childFailure(commonv1.ReasonPruneFailed, entry.ref, err))
		} else if released {
			p.inventory.remove(entry.ref.objectID)
		}
	}
	return errors.Join(failures...)
}

// listUnrecordedChildren adds the children that a pass made before it was cut short of writing its status.
func (p *pass) listUnrecordedChildren() {
	if p.delegated() {
		return
	}
	for _, live := range p.engine.children.ownedBy(p.owner) {
		if p.madeByUs(live) && !live.deleting && !live.protected && !p.inventory.has(live.ref.objectID) {
			p.inventory.set(live.ref, commonv1.InventoryEntry{UID: live.UID, Fields: live.fields})
		}
	}
}

// madeByUs does not trust marks alone, because other controllers copy them to objects of their own.
func (p *pass) madeByUs(live *observed) bool {
	return live.owner == p.owner && live.fields != ""
}

// findRecorded returns the object that an entry stands for, or nil if it is gone or is now someone else's.
func (p *pass) findRecorded(ctx context.Context, entry inventoryEntry) (live *observed, err error) {
	if p.facts.Lacks(entry.ref.gvk()) {
		return nil, nil
	}
	if live = p.known(entry.ref.objectID); live == nil {
		if live, err = p.fetchInAnyVersion(ctx, entry.ref); live == nil {
			return nil, err
		}
	}
	if p.madeByUs(live) || live.UID == entry.UID && p.owns(live) {
		return live, nil
	}
	return nil, nil
}

func (p *pass) pruneChild(ctx context.Context, live *observed) (released bool, err error) {
	switch {
	case live.protected && p.delegated():
		return p.disown(ctx, live)
	case live.protected || live.deleting:
		return true, nil
	case live.ignored:
		return false, nil
	}
	if err := p.delete(ctx, live); err != nil {
		return false, err
	}
	p.changed(ctx, opPruned, live.ref.objectID)
	return true, nil
}

func (p *pass) delete(ctx context.Context, live *observed) error {
	resource, err := p.resource(live.ref)
	if err != nil {
		return err
	}
	if err := resource.Delete(ctx, live.Name, live.UID); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	delete(p.surveyed, live.ref.objectID)
	p.engine.children.deleted(live)
	return nil
}
