package engine

import (
	"context"
	"errors"
	"slices"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

// apply works through the stages and stops at a gate that is not ready. It never waits.
func (p *pass) apply(ctx context.Context, rendered plan.Plan) error {
	p.rendered, p.unready = map[objectID]bool{}, nil
	p.revision, p.incomplete = rendered.Revision, rendered.Incomplete

	var problems []error
	for _, stage := range rendered.Stages {
		unreadyBefore := len(p.unready)
		failures, stop := p.applyStage(ctx, stage)
		problems = append(problems, failures...)
		// A bundle goes on past a failed gate object, since most of what follows does not need it.
		gateFailed := len(failures) > 0 && !p.delegated()
		if stop || stage.AwaitReady && (gateFailed || len(p.unready) > unreadyBefore) {
			return errors.Join(problems...)
		}
	}
	p.complete = len(problems) == 0 && rendered.Incomplete == ""
	if p.complete {
		p.unready = slices.DeleteFunc(p.unready, p.readySince)
	}
	p.again = p.again || rendered.Incomplete != "" && len(p.changes) > 0
	return errors.Join(problems...)
}

// readySince reports whether a child became ready while the rest was applied, so that the status is not stale when written.
func (p *pass) readySince(child unreadyChild) bool {
	live := p.known(child.id)
	// Other kinds take a pass of their own: a finished Job must be recorded, and a Route's host rendered.
	return child.id.kind == deploymentKind && live != nil && live.owner == p.owner && live.health.ready && !live.deleting
}

// applyStage returns the failures of single objects, and whether the pass must stop.
func (p *pass) applyStage(ctx context.Context, stage plan.Stage) (failures []error, stop bool) {
	var children []*desired
	for _, object := range stage.Objects {
		child, err := p.locate(ctx, object)
		if err != nil {
			failures = append(failures, childFailure(commonv1.ReasonApplyFailed, child.ref, err))
			if p.stopsPass(child, err) {
				return failures, true
			}
			continue
		}
		children = append(children, child)
	}
	if err := p.recordIntent(ctx, children); err != nil {
		return append(failures, failed(commonv1.ReasonApplyFailed, err)), true
	}
	for _, child := range children {
		if err := p.applyChild(ctx, child); errors.Is(err, errPredecessor) {
			return []error{err}, true
		} else if err != nil {
			p.count(opFailed)
			failures = append(failures, childFailure(commonv1.ReasonApplyFailed, child.ref, err))
			if p.stopsPass(child, err) {
				return failures, true
			}
		}
	}
	return failures, false
}

// stopsPass keeps the pods of a watched kind from starting on a stranger's object, or
// from rolling onto a config that was not written, after which they would not roll again.
func (p *pass) stopsPass(child *desired, err error) bool {
	return !p.delegated() && (isNameConflict(err) || child.ref.kind == configMapKind || child.ref.kind == secretKind)
}

// locate prepares one child and finds its live state. A clash with another resource's
// child shows here, before anything of the stage is written.
func (p *pass) locate(ctx context.Context, object plan.Object) (*desired, error) {
	child, err := p.desire(object)
	if err != nil {
		return child, err
	}
	if p.rendered[child.ref.objectID] {
		return child, plan.Stall(commonv1.ReasonRenderFailed, "%s is rendered twice: give one of the two another name", child.ref)
	}
	p.rendered[child.ref.objectID] = true

	child.live = p.known(child.ref.objectID)
	if p.delegated() {
		if child.live, err = p.fetch(ctx, child.ref); err != nil {
			return child, err
		}
	}
	return child, p.checkName(ctx, child)
}

// recordIntent makes sure, before any write, that no crash can orphan one of the children.
// Watched children need nothing stored: their marks are enough to find them.
func (p *pass) recordIntent(ctx context.Context, children []*desired) error {
	children = slices.DeleteFunc(slices.Clone(children), p.leavesAlone)
	if slices.ContainsFunc(children, func(child *desired) bool { return child.needsFinalizer }) {
		p.needsFinalizerForRendered = true
		if err := p.setFinalizer(ctx, true); err != nil {
			return err
		}
	}
	if !p.delegated() {
		return nil
	}
	added := false
	for _, child := range children {
		if !p.inventory.has(child.ref.objectID) {
			p.inventory.set(child.ref, commonv1.InventoryEntry{})
			added = true
		}
	}
	if !added {
		return nil
	}
	return p.checkpoint(ctx)
}
