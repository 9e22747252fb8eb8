package engine

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/labels"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

// leavesAlone reports whether child exists, is someone else's, and is fine as it is.
func (p *pass) leavesAlone(child *desired) bool {
	return child.live != nil && !p.owns(child.live) && (child.CreateOnce || child.live.ignored && p.delegated())
}

// checkName refuses a child whose name is held by an object that this resource may not take.
func (p *pass) checkName(ctx context.Context, child *desired) error {
	live := child.live
	if live == nil || p.owns(live) || p.leavesAlone(child) {
		return nil
	}
	claimed, err := p.claimedByAnother(ctx, live)
	if err != nil {
		return err
	}
	if !claimed {
		if adopt, err := p.mayAdopt(ctx, child); adopt || err != nil {
			return err
		}
	}

	if !p.delegated() {
		holders, err := p.follow(ctx, subject{ref: child.ref, presenceOnly: true})
		if err != nil {
			return err
		}
		// It may have gone before the watch began.
		p.again = p.again || len(holders) == 0
	}
	if claimed {
		return plan.Stall(commonv1.ReasonNameConflict, "%s belongs to %s: rename one of the two", child.ref, live.owner)
	}
	fix := "delete it, or use another name"
	if p.delegated() {
		fix = "delete it, use another name, or set spec.adopt"
	}
	return plan.Stall(commonv1.ReasonNameConflict, "%s already exists and Usher did not make it: %s", child.ref, fix)
}

func (p *pass) mayAdopt(ctx context.Context, child *desired) (bool, error) {
	if child.Adopt || len(child.AdoptLabelled) == 0 {
		return child.Adopt, nil
	}
	live, err := p.fetchWhole(ctx, child.ref)
	if err != nil {
		return false, err
	}
	return labels.SelectorFromSet(child.AdoptLabelled).Matches(labels.Set(live.GetLabels())), nil
}

// claimedByAnother reports whether live carries the marks of a resource that may still exist.
func (p *pass) claimedByAnother(ctx context.Context, live *observed) (bool, error) {
	if live.owner.kind != p.owner.kind || !p.engine.serves(live.owner.Namespace) {
		return live.owner != ownerID{}, nil
	}
	other, err := p.parents.get(ctx, live.owner.NamespacedName)
	return other != nil, err
}

func isNameConflict(err error) bool {
	halt, ok := errors.AsType[*plan.Halt](err)
	return ok && halt.Reason == commonv1.ReasonNameConflict
}
