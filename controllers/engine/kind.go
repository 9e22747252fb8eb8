// Package engine is the one reconciler behind all of Usher's kinds:
// admit, gather, render, apply by stage, prune, report. It knows none of them.
package engine

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
)

// Resource is a pointer to a custom resource whose status inlines the common one.
type Resource interface {
	client.Object
	CommonStatus() *commonv1.Status
}

// Kind teaches the engine one kind. S is the settings that admission yields
// and F is the facts that Gather reads.
type Kind[T Resource, S, F any] struct {
	Admission *webhooks.Admission[T, S]

	// Children lists every kind that Render may return. The engine watches
	// each of them, and an optional API from the moment it appears.
	Children []schema.GroupVersionKind

	// Gather does the kind's only reads. A *plan.Halt becomes a condition; any other error is also retried.
	Gather func(ctx context.Context, obj T, settings S, world World) (F, error)

	// Resolve, if set, completes the settings with what Gather has read. It is pure, and
	// Render and Summarize get its result in place of the settings that admission yielded.
	Resolve func(obj T, settings S, facts F) (S, error)

	// Render is pure and deterministic. Any error but a *plan.Halt stalls the resource.
	Render func(obj T, settings S, facts F) (plan.Plan, error)

	// Summarize sets the kind's own status fields, such as its phase. obj holds the previous ones.
	Summarize func(obj T, outcome Outcome[S, F])

	// Predecessor, if set, lets the engine take over children that another operator made.
	Predecessor *Predecessor[T]

	// Delegate, if set, makes the engine act as the resource's own account. Children are then
	// read on each pass instead of watched. It is also called for invalid and deleted resources.
	Delegate func(obj T) Delegation
}

// Outcome is how a pass ended.
type Outcome[S, F any] struct {
	State State
	// Settings is nil if the spec is invalid, and Facts is nil unless Gather succeeded.
	Settings *S
	Facts    *F
	// Applied is true if every rendered child is up to date.
	Applied bool
}

// State sums up a resource's conditions.
type State int

const (
	// Waiting means that something the resource needs does not exist yet.
	Waiting State = iota
	// Progressing means that children exist but are not all ready.
	Progressing
	// Ready means that every child is applied and ready.
	Ready
	// Failing means that a request failed and is being retried.
	Failing
	// Stalled means that a person has to act.
	Stalled
)

// Predecessor describes the operator that served a kind before Usher. Only objects
// whose controller reference has the resource's UID are ever taken from it.
type Predecessor[T Resource] struct {
	// Managers are the field managers under which it wrote.
	Managers []string
	// Labels selects the children that it made for obj.
	Labels func(obj T) labels.Set
	// Keep reports whether one of its children must stay although Usher does not render it.
	Keep func(obj T, kind schema.GroupKind, name string) bool
}

// Delegation says as whom, and how often, a resource is reconciled.
type Delegation struct {
	// ServiceAccount is an account in the resource's namespace. Without one, nothing is read or written.
	ServiceAccount string
	// Interval is the time between drift checks.
	Interval time.Duration
	// Suspend stops every pass.
	Suspend bool
	// Orphan leaves the children in place when the resource is deleted.
	Orphan bool
}

// World is all that Gather may read. In a cluster it answers from watches, or as the
// delegated account; for the offline commands it answers from their input files.
type World interface {
	Platform() platform.Facts

	// Offline is true when there is no cluster, so a missing object may well exist.
	Offline() bool

	// Get reads an object that Usher does not manage into a typed or unstructured value,
	// and reconciles the resource again when it appears, changes or goes.
	Get(ctx context.Context, kind schema.GroupVersionKind, key types.NamespacedName, into any) error

	// List is Get for every object of a kind in a namespace, or in all if that is empty, sorted by
	// namespace and name. It is empty for an optional API that is absent. Callers must not change the items.
	List(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error)

	// Child returns what is known of one of the resource's own children, without a request.
	Child(kind schema.GroupKind, key types.NamespacedName) (Child, bool)
}

// Child is the little of a live child that rendering may depend on.
type Child struct {
	// Selector is the immutable spec.selector.matchLabels of a Deployment or DaemonSet,
	// or the selector that Usher or its predecessor gave a Service.
	Selector map[string]string
	// Host is the spec.host of a Route.
	Host string
	// Ready is true for a workload that has rolled out and for a Job that has finished.
	Ready bool
	// Inherited is true for a predecessor's child that Usher has not applied yet.
	Inherited bool
}
