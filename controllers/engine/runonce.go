package engine

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// alreadyRan reports whether the inventory remembers that a one-off Job finished.
// Without that memory, the Job would be made again each time its time to live removed it.
func (a *applier) alreadyRan(child *desired) bool {
	entry := a.owner.inventory.get(child.ref.objectID)
	return child.RunOnce && entry.Done && entry.Fields == child.task
}

// tendOneOffJob looks after a one-off Job that exists. A Job's pod template is immutable, so it is either replaced or left.
func (a *applier) tendOneOffJob(ctx context.Context, child *desired) error {
	if a.takeover.inherited(child.live) {
		if child.live.health.failure != "" {
			return a.replace(ctx, child)
		}
		if err := a.adoptInheritedJob(ctx, child); err != nil {
			return err
		}
	}
	if child.mustRunAgain() {
		return a.replace(ctx, child)
	}
	a.journal.count(opSkipped)
	a.owner.inventory.set(child.ref, commonv1.InventoryEntry{UID: child.live.UID, Fields: child.task, Done: child.live.health.finished})
	a.recordHealth(child)
	return nil
}

// mustRunAgain is true if the Job's task has changed, or if its manifest has changed before it finished.
func (d *desired) mustRunAgain() bool {
	return !d.live.ignored && (d.live.task != d.task || !d.live.health.finished && d.live.hash != d.hash)
}

// adoptInheritedJob makes a predecessor's Job look as if Usher had made it, so that it is watched and does not run again.
func (a *applier) adoptInheritedJob(ctx context.Context, child *desired) (err error) {
	patch := map[string]metav1.ObjectMeta{"metadata": {
		UID:         child.live.UID,
		Labels:      map[string]string{commonv1.OwnerKindLabel: a.owner.id.kind},
		Annotations: map[string]string{commonv1.OwnerAnnotation: a.owner.id.annotation(), commonv1.HashAnnotation: child.hash, commonv1.TaskAnnotation: child.task},
	}}
	if child.live, err = a.requests.patch(ctx, child.ref, types.MergePatchType, patch, asUsher); err != nil {
		return err
	}
	a.takeover.finishedWith(child.ref.objectID)
	return a.absorb(ctx, child, a.takeover.wrote)
}
