package engine

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/labels"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

// leavesAlone reports whether a stranger has the child's name, and will do in its place.
func (a *applier) leavesAlone(child *desired) bool {
	return child.live != nil && !a.owner.owns(child.live) && (child.CreateOnce || child.live.ignored && a.policy.SkipIgnoredStrangers)
}

// checkName refuses a child whose name is held by a stranger that may not be adopted.
func (a *applier) checkName(ctx context.Context, child *desired) error {
	live := child.live
	if live == nil || a.owner.owns(live) || a.leavesAlone(child) {
		return nil
	}
	claimed, err := a.claimedByAnother(ctx, live)
	if err != nil {
		return err
	}
	if !claimed {
		if adopt, err := a.mayAdopt(ctx, child); adopt || err != nil {
			return err
		}
	}
	if err := a.access.awaitDeletion(ctx, child.ref); err != nil {
		return err
	}
	return a.policy.nameConflict(live, claimed)
}

func (a *applier) mayAdopt(ctx context.Context, child *desired) (bool, error) {
	if adopt := child.Adopt || a.owner.lost(child.live); adopt || len(child.AdoptLabelled) == 0 {
		return adopt, nil
	}
	live, err := a.requests.getWhole(ctx, child.ref)
	if err != nil {
		return false, err
	}
	return labels.SelectorFromSet(child.AdoptLabelled).Matches(labels.Set(live.GetLabels())), nil
}

// claimedByAnother reports whether a stranger belongs to another of Usher's resources.
// A resource that cannot be looked up from here is taken to exist.
func (a *applier) claimedByAnother(ctx context.Context, stranger *observed) (bool, error) {
	if !stranger.owner.complete() || stranger.owner.kind != a.owner.id.kind || !a.owner.store.covers(stranger.owner.Namespace) {
		return stranger.owner.complete(), nil
	}
	other, err := a.owner.store.get(ctx, stranger.owner.NamespacedName)
	return other != nil, err
}

func (p Policy) nameConflict(stranger *observed, claimed bool) error {
	if claimed {
		return plan.Stall(commonv1.ReasonNameConflict, "%s belongs to %s: rename one of the two", stranger.ref, stranger.owner)
	}
	fix := "delete it, or use another name"
	if p.AdoptField != "" {
		fix = "delete it, use another name, or set " + p.AdoptField
	}
	return plan.Stall(commonv1.ReasonNameConflict, "%s already exists and Usher did not make it: %s", stranger.ref, fix)
}

func isNameConflict(err error) bool {
	halt, ok := errors.AsType[*plan.Halt](err)
	return ok && halt.Reason == commonv1.ReasonNameConflict
}
