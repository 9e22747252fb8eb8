package engine

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

const maxEventMessage = 1024

// operation is what a pass did with a child.
type operation string

const (
	opCreated  operation = "created"
	opUpdated  operation = "updated"
	opRepaired operation = "repaired"
	opPruned   operation = "pruned"
	opSkipped  operation = "skipped"
	opFailed   operation = "failed"
)

type change struct {
	operation operation
	child     objectID
}

func (p *pass) changed(ctx context.Context, op operation, child objectID) {
	p.count(op)
	if op != opSkipped {
		log.FromContext(ctx).V(1).Info("Changed a child", "operation", op, "child", child.String())
		p.changes = append(p.changes, change{op, child})
	}
}

// announce emits at most one Event for the changes of a pass, and one for a change of state.
func (p *pass) announce(ctx context.Context, before metav1.Condition, v verdict) {
	var changes []string
	for _, c := range p.changes {
		// That a new resource gets its children is no news: its one Event is Ready.
		if installing := c.operation == opCreated && (p.first || !p.specChanged); !installing {
			changes = append(changes, fmt.Sprintf("%s %s", c.operation, c.child))
		}
	}
	if len(changes) > 0 {
		p.emit(ctx, corev1.EventTypeNormal, "Changed", enumerate(changes, ", "))
	}

	switch {
	case v.state == Progressing, before.Reason == v.reason && (before.Message == v.message || v.state == Failing):
	case v.state == Ready || v.reason == commonv1.ReasonSuspended:
		p.emit(ctx, corev1.EventTypeNormal, v.reason, v.message)
	default:
		p.emit(ctx, corev1.EventTypeWarning, v.reason, v.message)
	}
}

// emit logs an Event and stores it with one request. Events are best effort, so a failure is only logged.
func (p *pass) emit(ctx context.Context, eventType, reason, message string) {
	logger := log.FromContext(ctx)
	logger.Info(reason, "message", message)

	now := metav1.Now()
	apiVersion, kind := p.parents.kind.ToAPIVersionAndKind()
	event := &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("%s.%x", p.parent.GetUID(), now.UnixNano()), Namespace: p.owner.Namespace},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: apiVersion, Kind: kind, Namespace: p.owner.Namespace, Name: p.owner.Name, UID: p.parent.GetUID(),
		},
		Type:           eventType,
		Reason:         reason,
		Message:        clip(strings.TrimSpace(message), maxEventMessage),
		Source:         corev1.EventSource{Component: FieldManager},
		FirstTimestamp: now,
		LastTimestamp:  now,
		Count:          1,
	}
	if event.Namespace == "" {
		event.Namespace = metav1.NamespaceDefault
	}
	if err := p.engine.Client.Create(ctx, event, asUsher); err != nil {
		logger.Error(err, "Could not store an Event", "reason", reason)
	}
}
