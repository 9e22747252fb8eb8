// Package discover keeps the platform facts of a live cluster current, without polling.
package discover

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/platform"
)

var (
	crdKind        = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
	apiServiceKind = schema.GroupVersionKind{Group: "apiregistration.k8s.io", Version: "v1", Kind: "APIService"}
)

// confirmations is how often discovery is asked again after an event, because its answer may lag behind the event.
const confirmations = 5

// Watcher follows the optional APIs. When a CRD or an APIService changes, it asks discovery what is served.
type Watcher struct {
	discovery *discovery.DiscoveryClient
	mapper    meta.RESTMapper
	crds      *kube.Watch
	due       workqueue.TypedRateLimitingInterface[schema.GroupVersion]

	mu          sync.RWMutex
	served      []schema.GroupVersionKind
	facts       platform.Facts
	subscribers []func(platform.Facts)
}

// Start returns once the facts are known, and follows them until ctx ends.
func Start(ctx context.Context, client *kube.Client, api *discovery.DiscoveryClient, mapper meta.RESTMapper) (*Watcher, error) {
	w := &Watcher{
		discovery: api,
		mapper:    mapper,
		due:       workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[schema.GroupVersion](100*time.Millisecond, time.Minute)),
	}
	context.AfterFunc(ctx, w.due.ShutDown)

	var err error
	if w.crds, err = w.watch(ctx, client, crdKind); err != nil {
		return nil, err
	}
	if _, err = w.watch(ctx, client, apiServiceKind); err != nil {
		return nil, err
	}
	for _, version := range optionalVersions() {
		// A guess could prune working children, so an API whose state is unknown stops the start.
		if err := w.refresh(ctx, version); err != nil {
			return nil, err
		}
	}
	go w.follow(ctx)
	return w, nil
}

// Facts returns the last known facts.
func (w *Watcher) Facts() platform.Facts {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.facts
}

// Subscribe calls changed after each change of the facts.
func (w *Watcher) Subscribe(changed func(platform.Facts)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.subscribers = append(w.subscribers, changed)
}

func (w *Watcher) watch(ctx context.Context, client *kube.Client, kind schema.GroupVersionKind) (*kube.Watch, error) {
	resource, err := client.Resource(kind, "")
	if err != nil {
		return nil, fmt.Errorf("reaching the API server: %w", err)
	}
	watch := resource.MetadataOnly().Watch(ctx, kube.WatchOptions{Shrink: kube.Slim, Handler: kube.OnChange(w.notice)})
	if err := watch.Synced(ctx); err != nil {
		return nil, fmt.Errorf("watching %ss: %w", kind.Kind, err)
	}
	return watch, nil
}

// notice is called for a CRD or an APIService. The names of both have the API group after the first dot.
func (w *Watcher) notice(obj metav1.Object) {
	_, group, _ := strings.Cut(obj.GetName(), ".")
	for _, version := range optionalVersions() {
		if version.Group == group {
			w.due.Forget(version)
			w.due.Add(version)
		}
	}
}

func (w *Watcher) follow(ctx context.Context) {
	for {
		version, stopped := w.due.Get()
		if stopped {
			return
		}
		err := w.refresh(ctx, version)
		if err != nil {
			log.FromContext(ctx).Error(err, "Keeping the last known platform facts")
		}
		if err != nil || w.due.NumRequeues(version) < confirmations {
			w.due.AddRateLimited(version)
		}
		w.due.Done(version)
	}
}

func (w *Watcher) refresh(ctx context.Context, version schema.GroupVersion) error {
	var resources metav1.APIResourceList
	err := w.discovery.RESTClient().Get().AbsPath("/apis", version.Group, version.Version).Do(ctx).Into(&resources)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("asking whether the cluster serves %s: %w", version, err)
	}

	w.mu.Lock()
	served := slices.DeleteFunc(platform.Optional(), func(api schema.GroupVersionKind) bool {
		if api.GroupVersion() != version {
			return !w.facts.Has(api)
		}
		return !slices.ContainsFunc(resources.APIResources, func(r metav1.APIResource) bool { return r.Kind == api.Kind })
	})
	changed := !slices.Equal(served, w.served)
	w.served, w.facts = served, platform.With(served...)
	facts, subscribers := w.facts, w.subscribers
	w.mu.Unlock()

	if changed {
		log.FromContext(ctx).Info("Optional APIs changed", "served", fmt.Sprint(served))
		for _, subscriber := range subscribers {
			subscriber(facts)
		}
	}
	return nil
}

func optionalVersions() []schema.GroupVersion {
	var versions []schema.GroupVersion
	for _, api := range platform.Optional() {
		if !slices.Contains(versions, api.GroupVersion()) {
			versions = append(versions, api.GroupVersion())
		}
	}
	return versions
}
