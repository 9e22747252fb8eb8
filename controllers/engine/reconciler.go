package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/webhooks"
)

// reconciler runs passes over the resources of one kind.
type reconciler[T Resource, S, F any] struct {
	*Kind[T, S, F]
	engine  *engine
	parents *parents
	// name is the kind in lower case.
	name   string
	states *stateGauge
	// recheck paces the passes of a delegated resource that is not ready.
	recheck workqueue.TypedRateLimiter[types.NamespacedName]
}

// Reconcile is the one reconcile loop: admit, gather, render, apply, prune, report.
func (r *reconciler[T, S, F]) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	owner := ownerID{r.name, req.NamespacedName}
	r.engine.children.sweep(owner)
	parent, err := r.parents.get(ctx, req.NamespacedName)
	if err != nil {
		return reconcile.Result{}, err
	}
	if parent == nil || r.Admission.Foreign(parent) {
		return reconcile.Result{}, r.letGo(ctx, owner, parent)
	}

	p := r.newPass(owner, parent)
	defer func() { r.engine.followed.retain(owner, p.following) }()
	obj, settings, admission, err := r.admit(p)
	if err != nil {
		return reconcile.Result{}, err
	}

	if err := p.secureOrphans(ctx); err != nil {
		return reconcile.Result{}, err
	}

	var outcome Outcome[S, F]
	if !admission.Failed() {
		outcome.Settings = &settings
	}
	p.checkpoint = func(ctx context.Context) error { return r.writeStatus(ctx, p, obj, Progressing, outcome) }
	switch {
	case parent.GetDeletionTimestamp() != nil:
		if err = p.finalize(ctx); err == nil {
			return reconcile.Result{}, nil
		}
	case admission.Failed():
		err = invalidSpec(admission.Errors)
	case p.delegated() && p.delegation.Suspend:
		err = plan.Wait(commonv1.ReasonSuspended, "Reconciliation is suspended")
	default:
		err = r.converge(ctx, p, obj, settings, &outcome)
	}

	verdict := p.judge(err)
	if err := r.report(ctx, p, obj, verdict, outcome); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	return r.next(ctx, p, verdict)
}

// admit runs admission in memory, which covers objects that never met the webhook.
func (r *reconciler[T, S, F]) admit(p *pass) (obj T, settings S, report webhooks.Report, err error) {
	// The decoder of a watch drops the kind.
	parent := *p.parent
	parent.SetGroupVersionKind(r.GVK())
	raw, err := json.Marshal(&parent)
	if err != nil {
		return obj, settings, report, fmt.Errorf("encoding the resource: %w", err)
	}
	obj, settings, report = r.Admission.Admit(raw, p.facts)
	if report.Failed() {
		// A spec that does not decode may have stopped the decoder short of the status.
		parent.Spec = nil
		if err := convert(&parent, obj); err != nil {
			return obj, settings, report, fmt.Errorf("reading the status: %w", err)
		}
	}
	p.configure(obj.CommonStatus(), r.predecessorOf(obj), r.delegationOf(obj))
	return obj, settings, report, nil
}

// converge brings the children to what the spec says.
func (r *reconciler[T, S, F]) converge(ctx context.Context, p *pass, obj T, admitted S, outcome *Outcome[S, F]) error {
	if err := p.connect(ctx); err != nil {
		return err
	}
	if p.takeoverUnderway() {
		if err := p.survey(ctx); err != nil {
			return err
		}
	}

	facts, err := r.Gather(ctx, obj, admitted, liveWorld{p})
	if err != nil {
		return failed(commonv1.ReasonGatherFailed, err)
	}
	settings := admitted
	if r.Resolve != nil {
		if settings, err = r.Resolve(obj, admitted, facts); err != nil {
			return renderFailure(err)
		}
	}
	outcome.Settings, outcome.Facts = &settings, &facts

	rendered, err := r.Render(obj, settings, facts)
	if err != nil {
		return renderFailure(err)
	}

	err = p.apply(ctx, rendered)
	if errors.Is(err, errPredecessor) {
		// Render again, now knowing what the predecessor left.
		return r.converge(ctx, p, obj, admitted, outcome)
	}
	if outcome.Applied = p.complete; err != nil || !p.complete || rendered.NoPrune {
		return err
	}
	return p.prune(ctx)
}

func renderFailure(err error) error {
	if _, ok := errors.AsType[*plan.Halt](err); ok {
		return err
	}
	return plan.Stall(commonv1.ReasonRenderFailed, "%v", err)
}

// next decides when the resource is looked at again, short of a watch event.
func (r *reconciler[T, S, F]) next(ctx context.Context, p *pass, v verdict) (reconcile.Result, error) {
	if !p.delegated() {
		if p.again {
			r.engine.wake(p.owner)
		}
		return reconcile.Result{}, v.retry
	}

	if v.retry != nil {
		log.FromContext(ctx).Error(v.retry, "Pass failed")
	}
	key := p.owner.NamespacedName
	if v.state == Ready || p.specChanged {
		r.recheck.Forget(key)
	}
	switch {
	case v.reason == commonv1.ReasonInvalidSpec || v.reason == commonv1.ReasonSuspended:
		return reconcile.Result{}, nil
	case v.state == Ready:
		return reconcile.Result{RequeueAfter: p.delegation.Interval}, nil
	}
	wait := r.recheck.When(key)
	if p.delegation.Interval > 0 {
		wait = min(wait, p.delegation.Interval)
	}
	return reconcile.Result{RequeueAfter: wait}, nil
}

// letGo forgets a resource that is gone, or that is now another operator's.
func (r *reconciler[T, S, F]) letGo(ctx context.Context, owner ownerID, foreign *stored) error {
	r.engine.followed.retain(owner, nil)
	r.states.forget(owner.NamespacedName)
	r.recheck.Forget(owner.NamespacedName)
	if foreign == nil {
		return nil
	}
	// Nobody else would ever remove our finalizer.
	return r.newPass(owner, foreign).setFinalizer(ctx, false)
}

func (r *reconciler[T, S, F]) newPass(owner ownerID, parent *stored) *pass {
	return &pass{
		engine:     r.engine,
		parents:    r.parents,
		childKinds: r.Children,
		owner:      owner,
		parent:     parent,
		generation: parent.GetGeneration(),
		facts:      r.engine.Platform.Facts(),
	}
}

func (r *reconciler[T, S, F]) delegationOf(obj T) *Delegation {
	if r.Delegate == nil {
		return nil
	}
	return new(r.Delegate(obj))
}

func convert(from, into any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// The pace of retries. A watched resource is also woken by any event that concerns it.
const (
	firstRetry   = 200 * time.Millisecond
	slowestRetry = time.Minute
)
