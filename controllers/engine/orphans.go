package engine

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// secureOrphans adds the finalizer to a resource that orphans its children, if no webhook did when it was stored.
func (p pruner) secureOrphans(ctx context.Context) error {
	if !p.lifecycle.Orphan || p.owner.deleting() {
		return nil
	}
	return p.owner.setFinalizer(ctx, true)
}

// dropReferences removes the owner references that applying has not, because the resource is suspended or blocked.
// The finalizer alone is not enough: a deletion in the foreground deletes the children without waiting for it.
func (p pruner) dropReferences(ctx context.Context) error {
	if p.requests == nil && p.connect(ctx) != nil {
		return nil // Without its account nothing can be changed. The finalizer deals with that case.
	}
	var failures []error
	for _, entry := range p.owner.inventory.list() {
		if p.owner.outOfReach(entry.ref.objectID) {
			continue
		}
		live, err := p.findRecorded(ctx, entry)
		if live != nil && p.owner.controls(live) {
			_, err = p.setOwnership(ctx, live.ref, nil, metadataPatch{})
		}
		if client.IgnoreNotFound(err) != nil {
			failures = append(failures, childFailure(commonv1.ReasonApplyFailed, entry.ref, err))
		}
	}
	return errors.Join(failures...)
}

// deletedWithoutCascade reports whether the owner was deleted with --cascade=orphan. If Usher was down at the
// time, the children in the owner's namespace tell: the garbage collector has removed all of their owner references.
func (p pruner) deletedWithoutCascade(ctx context.Context) (bool, error) {
	if _, seen := p.owner.store.orphaning.Load(p.owner.object.UID); seen {
		return true, nil
	}
	stripped := false
	for _, entry := range p.owner.inventory.list() {
		if p.owner.outOfReach(entry.ref.objectID) {
			continue
		}
		live, err := p.findRecorded(ctx, entry)
		switch {
		case apierrors.IsForbidden(err):
			// A deletion in the foreground may already have taken the account's rights in the namespace.
		case err != nil:
			return false, childFailure(commonv1.ReasonPruneFailed, entry.ref, err)
		case live == nil || live.protected:
		case p.owner.controls(live):
			return false, nil
		default:
			// A child that never had the reference has lost no field.
			stripped = stripped || live.fields != entry.Fields
		}
	}
	return stripped, nil
}
