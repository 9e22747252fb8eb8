package engine

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/usher-operator/usher/internal/platform"
)

func (k *Kind[T, S, F]) setup(e *engine) error {
	r := &reconciler[T, S, F]{
		Kind:    k,
		engine:  e,
		name:    strings.ToLower(k.GVK().Kind),
		states:  newStateGauge(k.GVK().Kind),
		recheck: workqueue.NewTypedItemExponentialFailureRateLimiter[types.NamespacedName](firstRetry, slowestRetry),
		parents: &parents{
			kind:    k.GVK(),
			cache:   e.manager.GetCache(),
			client:  e.Client,
			written: map[types.NamespacedName]*stored{},
		},
	}
	if k.Delegate == nil {
		e.watchedOwners = append(e.watchedOwners, r.name)
	}
	return builder.ControllerManagedBy(e.manager).
		Named(r.name).
		For(r.parents.empty(), builder.WithPredicates(predicate.Funcs{UpdateFunc: r.parents.needsPass})).
		WatchesRawSource(source.Func(r.start)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: e.Workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, slowestRetry),
		}).
		Complete(r)
}

// start runs when this process becomes the leader.
func (r *reconciler[T, S, F]) start(ctx context.Context, requests queue) error {
	r.engine.queues.Store(r.name, requests)
	r.engine.Platform.Subscribe(func(platform.Facts) { r.wakeAll(ctx) })
	if r.Delegate != nil {
		return nil
	}
	// A failure here must not stop the webhooks. Each pass checks again and reports it.
	if err := r.engine.watchChildren(ctx, r.Children, r.engine.Platform.Facts()); err != nil {
		log.FromContext(ctx).Error(err, "Children are not watched yet")
	}
	return nil
}

func (r *reconciler[T, S, F]) wakeAll(ctx context.Context) {
	all, err := r.parents.list(ctx)
	if err != nil {
		log.FromContext(ctx).Error(err, "Could not list the resources that a platform change concerns")
	}
	for i := range all {
		r.engine.wake(ownerID{r.name, client.ObjectKeyFromObject(&all[i])})
	}
}
