package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

const maxConditionMessage = 4096

// report writes the status, if it changed, and an Event for what is news.
func (r *reconciler[T, S, F]) report(ctx context.Context, p *pass, obj T, v verdict, outcome Outcome[S, F]) error {
	status := obj.CommonStatus()
	var before metav1.Condition
	if ready := meta.FindStatusCondition(status.Conditions, commonv1.ConditionReady); ready != nil {
		before = *ready
	}
	v.message = clip(v.message, maxConditionMessage)
	if p.stillDescribes(before, v) {
		v.message = before.Message
	}

	status.ObservedGeneration = p.generation
	if p.complete {
		status.LastHandledReconcile = obj.GetAnnotations()[commonv1.ReconcileAnnotation]
	}
	setConditions(status, v)
	r.states.set(p.owner.NamespacedName, v.state)

	if err := r.writeStatus(ctx, p, obj, v.state, outcome); err != nil {
		return err
	}
	p.announce(ctx, before, v)
	return nil
}

// stillDescribes keeps the list of unready children as it is while they become ready one by one,
// which saves a status write for each. A delegated resource is polled, so it can afford to be exact.
func (p *pass) stillDescribes(before metav1.Condition, v verdict) bool {
	return !p.delegated() && !p.specChanged && len(p.unready) > 0 &&
		v.state == Progressing && before.Reason == v.reason &&
		!slices.ContainsFunc(p.unready, func(child unreadyChild) bool { return !strings.Contains(before.Message, child.id.String()) })
}

// setConditions follows kstatus: Reconciling and Stalled are present only while true.
func setConditions(status *commonv1.Status, v verdict) {
	set := func(conditionType string, value metav1.ConditionStatus) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: conditionType, Status: value, Reason: v.reason, Message: v.message, ObservedGeneration: status.ObservedGeneration,
		})
	}
	ready, abnormal := metav1.ConditionFalse, commonv1.ConditionReconciling
	switch {
	case v.state == Ready:
		ready, abnormal = metav1.ConditionTrue, ""
	case v.state == Stalled:
		abnormal = commonv1.ConditionStalled
	case v.reason == commonv1.ReasonSuspended:
		ready, abnormal = metav1.ConditionUnknown, ""
	}
	set(commonv1.ConditionReady, ready)
	for _, conditionType := range []string{commonv1.ConditionReconciling, commonv1.ConditionStalled} {
		if conditionType == abnormal {
			set(conditionType, metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&status.Conditions, conditionType)
		}
	}
}

func (r *reconciler[T, S, F]) writeStatus(ctx context.Context, p *pass, obj T, state State, outcome Outcome[S, F]) error {
	obj.CommonStatus().Inventory = p.inventory.stored()
	outcome.State = state
	r.Summarize(obj, outcome)

	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return fmt.Errorf("encoding the status: %w", err)
	}
	var before any
	if json.Unmarshal(p.parent.Status, &before) == nil && equality.Semantic.DeepEqual(content["status"], before) {
		return nil
	}
	p.parent, err = p.parents.setStatus(ctx, p.parent, content["status"])
	return err
}
