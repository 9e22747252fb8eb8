package engine

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// alreadyRan remembers a finished Job, which would otherwise come back after its TTL removed it.
func (p *pass) alreadyRan(child *desired) bool {
	entry := p.inventory.get(child.ref.objectID)
	return child.RunOnce && entry.Done && entry.Fields == child.task
}

// runOnce looks after a one-off Job that exists. Its template is immutable, so it is replaced or left.
func (p *pass) runOnce(ctx context.Context, child *desired) error {
	if p.inherited(child.live) {
		if child.live.health.failure != "" {
			return p.replace(ctx, child)
		}
		if err := p.markInheritedJob(ctx, child); err != nil {
			return err
		}
	}
	live := child.live
	if outdated := live.task != child.task || !live.health.finished && live.hash != child.hash; outdated && !live.ignored {
		return p.replace(ctx, child)
	}
	p.count(opSkipped)
	p.inventory.set(child.ref, commonv1.InventoryEntry{UID: live.UID, Fields: child.task, Done: live.health.finished})
	p.noteHealth(child)
	return nil
}

// markInheritedJob counts a predecessor's Job as ours, and brings it under the watch, without running it again.
func (p *pass) markInheritedJob(ctx context.Context, child *desired) (err error) {
	marks := map[string]any{"metadata": metav1.ObjectMeta{
		UID:         child.live.UID,
		Labels:      map[string]string{commonv1.OwnerKindLabel: p.owner.kind},
		Annotations: map[string]string{commonv1.OwnerAnnotation: p.owner.annotation(), commonv1.HashAnnotation: child.hash, commonv1.TaskAnnotation: child.task},
	}}
	if child.live, err = p.patch(ctx, child.ref, types.MergePatchType, marks, asUsher); err != nil {
		return err
	}
	delete(p.surveyed, child.ref.objectID)
	return p.absorb(ctx, child, p.predecessor.wrote)
}
