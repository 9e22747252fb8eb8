package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/platform"
)

// Platform is the source of current platform facts.
type Platform interface {
	Facts() platform.Facts
	Subscribe(changed func(platform.Facts))
}

// Options configure the engine.
type Options struct {
	// Client acts as Usher itself.
	Client   *kube.Client
	Platform Platform
	// Namespaces limits the engine to these; empty means all.
	Namespaces []string
	// Workers is how many resources of one kind are reconciled at once.
	Workers int
}

// engine is what the reconcilers of all kinds share, so that each kind of child is watched once.
type engine struct {
	Options
	manager  manager.Manager
	children *childCache
	followed *followed
	// lifetime bounds every watch, including those that a pass starts.
	lifetime context.Context //nolint:containedctx // see above
	// watchedOwners are the kinds, in lower case, whose children are watched.
	watchedOwners []string

	watchesMu sync.Mutex
	watches   map[schema.GroupVersionKind][]*kube.Watch

	queues sync.Map // lower-case kind to its queue
}

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Setup adds the controllers to a manager. Their watches start with them and end with ctx.
func Setup(ctx context.Context, mgr manager.Manager, options Options, controllers ...Controller) error {
	e := &engine{Options: options, manager: mgr, lifetime: ctx, watches: map[schema.GroupVersionKind][]*kube.Watch{}}
	e.children = newChildCache(e.wake)
	e.followed = newFollowed(e)
	options.Platform.Subscribe(e.stopLackingWatches)
	for _, controller := range controllers {
		if err := controller.setup(e); err != nil {
			return fmt.Errorf("setting up the %s controller: %w", controller.GVK().Kind, err)
		}
	}
	return nil
}

// wake asks for a pass over a resource, and reports whether this process serves it.
func (e *engine) wake(owner ownerID) bool {
	found, _ := e.queues.Load(owner.kind)
	requests, ok := found.(queue)
	if !ok || !e.serves(owner.Namespace) {
		return false
	}
	requests.Add(reconcile.Request{NamespacedName: owner.NamespacedName})
	return true
}

func (e *engine) serves(namespace string) bool {
	return len(e.Namespaces) == 0 || slices.Contains(e.Namespaces, namespace)
}

// watchChildren returns once every served kind among kinds is watched and listed.
func (e *engine) watchChildren(ctx context.Context, kinds []schema.GroupVersionKind, facts platform.Facts) error {
	started := map[*kube.Watch]string{}
	for _, kind := range kinds {
		if facts.Lacks(kind) {
			continue
		}
		watches, err := e.watchesOf(kind)
		if err != nil {
			return fmt.Errorf("watching %ss: %w", kind.Kind, err)
		}
		for _, watch := range watches {
			started[watch] = kind.Kind
		}
	}
	for watch, kind := range started {
		if err := watch.Synced(ctx); err != nil {
			return fmt.Errorf("watching %ss: %w", kind, err)
		}
	}
	return nil
}

func (e *engine) watchesOf(kind schema.GroupVersionKind) ([]*kube.Watch, error) {
	e.watchesMu.Lock()
	defer e.watchesMu.Unlock()
	if watches, ok := e.watches[kind]; ok {
		return watches, nil
	}
	namespaced, err := e.Client.Namespaced(kind)
	if err != nil {
		return nil, err
	}
	namespaces := e.Namespaces
	if len(namespaces) == 0 || !namespaced {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		resource, err := childResource(e.Client, kind, namespace)
		if err != nil {
			return nil, err
		}
		e.watches[kind] = append(e.watches[kind], resource.Watch(e.lifetime, kube.WatchOptions{
			Labels:  fmt.Sprintf("%s in (%s)", commonv1.OwnerKindLabel, strings.Join(e.watchedOwners, ",")),
			Shrink:  func(obj metav1.Object) metav1.Object { return observe(kind, obj) },
			Handler: e.children,
		}))
	}
	return e.watches[kind], nil
}

func (e *engine) stopLackingWatches(facts platform.Facts) {
	e.watchesMu.Lock()
	defer e.watchesMu.Unlock()
	for kind, watches := range e.watches {
		if !facts.Lacks(kind) {
			continue
		}
		for _, watch := range watches {
			watch.Stop()
		}
		delete(e.watches, kind)
		e.children.dropKind(kind.GroupKind())
	}
}

// childResource reads as much of a kind as observe needs. Watches and writes must both use
// it: JSON and protobuf order managed fields differently, and their hashes would disagree.
func childResource(client *kube.Client, kind schema.GroupVersionKind, namespace string) (kube.Resource, error) {
	resource, err := client.Resource(kind, namespace)
	switch kind := kind.GroupKind(); {
	case readyOnceStored[kind]:
		resource = resource.MetadataOnly()
	case kind == deploymentKind, kind == serviceKind:
		resource = resource.Typed()
	}
	return resource, err
}
