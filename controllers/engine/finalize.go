package engine

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// secureOrphans adds the finalizer as soon as a resource chooses to orphan its children. They may
// still have their owner references when it is deleted, and the finalizer gives time to remove those.
func (p pruner) secureOrphans(ctx context.Context) error {
	if !p.lifecycle.Orphan || p.owner.deleting() {
		return nil
	}
	return p.owner.setFinalizer(ctx, true)
}

// finalize does for a deleted resource what the garbage collector cannot. It never creates a child.
func (p pruner) finalize(ctx context.Context) error {
	if !p.owner.hasFinalizer() {
		return nil
	}
	err := p.connect(ctx)
	switch {
	case err != nil:
	case p.lifecycle.Orphan:
		err = p.release(ctx, func(objectID) bool { return true }, func(*observed) fate { return disownChild })
	default:
		// Children in the owner's namespace are left to the garbage collector. One of them may be the
		// RoleBinding that gives an impersonated account its rights, which it needs until this step is over.
		err = p.release(ctx, p.owner.outOfReach, p.policy.fateOf)
	}
	if err != nil {
		// Without its account the clean-up can never succeed, and the finalizer would block the deletion for ever.
		account, missing := p.access.missingAccount(ctx)
		if !missing {
			return err
		}
		p.reportLeftovers(ctx, account)
	}
	return failed(commonv1.ReasonPruneFailed, client.IgnoreNotFound(p.owner.setFinalizer(ctx, false)))
}

func (p pruner) reportLeftovers(ctx context.Context, account string) {
	var left []string
	for _, entry := range p.owner.inventory.list() {
		if p.owner.outOfReach(entry.ref.objectID) {
			left = append(left, entry.ref.String())
		}
	}
	if len(left) > 0 {
		p.journal.emit(ctx, event{corev1.EventTypeWarning, "Orphaned",
			"ServiceAccount " + account + " is gone, so these were left behind: " + enumerate(left, ", ")})
	}
}
