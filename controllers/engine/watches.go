package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/platform"
)

// byNamespace has the watches of one kind: one for all namespaces, or one for each. A reconcile waits only
// for the watch of its own namespace. When a namespace is deleted, and Usher's rights in it too, the others keep working.
type byNamespace map[string]*kube.Watch

func (w byNamespace) covering(namespace string) *kube.Watch {
	return cmp.Or(w[metav1.NamespaceAll], w[namespace])
}

// watchChildren returns once every served kind among kinds is watched and listed in a namespace.
func (e *engine) watchChildren(ctx context.Context, kinds []schema.GroupVersionKind, namespace string, facts platform.Facts) error {
	started := map[*kube.Watch]string{}
	for _, kind := range kinds {
		if facts.Lacks(kind) {
			continue
		}
		watch, err := e.watchOf(kind, namespace)
		if err != nil {
			return fmt.Errorf("watching %ss: %w", kind.Kind, err)
		}
		started[watch] = kind.Kind
	}
	for watch, kind := range started {
		if err := watch.Synced(ctx); err != nil {
			return fmt.Errorf("watching %ss: %w", kind, err)
		}
	}
	return nil
}

func (e *engine) watchOf(kind schema.GroupVersionKind, namespace string) (*kube.Watch, error) {
	e.watchesMu.Lock()
	defer e.watchesMu.Unlock()
	if watch := e.watches[kind].covering(namespace); watch != nil {
		return watch, nil
	}
	namespaced, err := e.Client.Namespaced(kind)
	if err != nil {
		return nil, err
	}
	if len(e.Namespaces) == 0 || !namespaced {
		namespace = metav1.NamespaceAll
	}
	resource, err := childResource(e.Client, kind, namespace)
	if err != nil {
		return nil, err
	}
	if e.watches[kind] == nil {
		e.watches[kind] = byNamespace{}
	}
	e.watches[kind][namespace] = resource.Watch(e.lifetime, kube.WatchOptions{
		Labels:  fmt.Sprintf("%s in (%s)", commonv1.OwnerKindLabel, strings.Join(e.watchedOwners, ",")),
		Shrink:  func(obj metav1.Object) metav1.Object { return observe(kind, obj) },
		Handler: e.children,
	})
	return e.watches[kind][namespace], nil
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
