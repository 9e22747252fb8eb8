// Package consolesample keeps one ConsoleYAMLSample for each enabled kind. OpenShift's console offers these samples in
// its YAML editor. No resource owns them, so they have a controller of their own and the engine does not manage them.
package consolesample

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/controllers/engine"
	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/platform/discover"
)

// +kubebuilder:rbac:groups=console.openshift.io,resources=consoleyamlsamples,verbs=list;watch;create;patch;delete

// repairDelay is the wait before a changed sample is restored. During an upgrade, shards of different versions undo
// each other's samples until the last one is upgraded, and the delay keeps them from doing so in a tight loop.
const repairDelay = 2 * time.Second

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// keeper reconciles samples by name.
type keeper struct {
	client *kube.Client
	apis   *discover.Watcher
	wanted map[string]*sample

	// lifetime ends when this process stops leading. A watch that a reconcile starts runs until then.
	lifetime context.Context
	requests queue

	mu     sync.Mutex
	served bool
	// watch is nil until the API is served and a reconcile has needed it.
	watch *kube.Watch
}

// Setup keeps the samples of kinds while this process leads and the cluster serves the API.
func Setup(mgr manager.Manager, self *kube.Client, apis *discover.Watcher, kinds []controllers.Kind) error {
	k := &keeper{client: self, apis: apis, wanted: samplesOf(kinds)}
	return builder.ControllerManagedBy(mgr).Named("consolesample").WatchesRawSource(source.Func(k.start)).Complete(k)
}

// start runs when this process becomes the leader.
func (k *keeper) start(ctx context.Context, requests queue) error {
	k.lifetime, k.requests = ctx, requests
	k.apis.Subscribe(func(platform.Facts) { k.followAPI() })
	k.followAPI()
	return nil
}

// followAPI queues every sample when the ConsoleYAMLSample API appears, and stops the watch when the API is removed.
func (k *keeper) followAPI() {
	k.mu.Lock()
	defer k.mu.Unlock()
	was := k.served
	k.served = k.apis.Facts().Has(platform.ConsoleYAMLSample)
	switch {
	case k.served && !was:
		for name := range k.wanted {
			k.enqueue(name, 0)
		}
	case !k.served && k.watch != nil:
		k.watch.Stop()
		k.watch = nil
	}
}

func (k *keeper) enqueue(name string, delay time.Duration) {
	k.requests.AddAfter(reconcile.Request{NamespacedName: types.NamespacedName{Name: name}}, delay)
}

// Reconcile writes one sample if it differs from what it should be, and deletes it if its kind is disabled.
func (k *keeper) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	samples, watch, err := k.connect()
	if watch == nil {
		return reconcile.Result{}, err
	}
	if err := watch.Synced(ctx); err != nil {
		return reconcile.Result{}, fmt.Errorf("watching ConsoleYAMLSamples: %w", err)
	}
	live, err := stored(watch, req.Name)
	if err != nil {
		return reconcile.Result{}, err
	}
	switch wanted := k.wanted[req.Name]; {
	case wanted == nil && live != nil:
		err = client.IgnoreNotFound(samples.Delete(ctx, live.Name, live.UID))
	case wanted != nil && (live == nil || !wanted.matches(live)):
		err = apply(ctx, samples, wanted)
	}
	return reconcile.Result{}, err
}

// connect returns the client and the watch for samples, and starts the watch if needed. The watch is nil while the API
// is not served.
func (k *keeper) connect() (kube.Resource, *kube.Watch, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !k.served {
		return kube.Resource{}, nil, nil
	}
	samples, err := k.client.Resource(platform.ConsoleYAMLSample, "")
	if err != nil {
		return samples, nil, err
	}
	if k.watch == nil {
		k.watch = samples.Watch(k.lifetime, kube.WatchOptions{Labels: sampleLabel, Shrink: kube.Slim, Handler: cache.ResourceEventHandlerDetailedFuncs{
			AddFunc:    k.notice,
			UpdateFunc: func(_, item any) { k.notice(item, false) },
			DeleteFunc: func(item any) { k.notice(item, false) },
		}})
	}
	return samples, k.watch, nil
}

// notice decides whether a watch event needs a reconcile.
//
// A wanted sample is queued for every event after the watch's first list. During that list it is already queued, and
// queueing it again could write it twice.
//
// A sample of a disabled kind is queued for deletion only during the first list, so that two installations with
// different kinds cannot fight over it. A copy that someone has saved under another name is left alone.
func (k *keeper) notice(item any, firstList bool) {
	obj := kube.Unwrap(item)
	name := obj.GetName()
	wanted := k.wanted[name] != nil
	switch {
	case wanted && !firstList:
		k.enqueue(name, repairDelay)
	case !wanted && firstList && name == sampleName(obj.GetLabels()[sampleLabel]):
		k.enqueue(name, 0)
	}
}

// stored returns the watch's copy of a sample, or nil.
func stored(watch *kube.Watch, name string) (*sample, error) {
	item, _, err := watch.Store.GetByKey(name)
	content, found := item.(*unstructured.Unstructured)
	if !found {
		return nil, err
	}
	live := &sample{}
	return live, runtime.DefaultUnstructuredConverter.FromUnstructured(content.Object, live)
}

func apply(ctx context.Context, samples kube.Resource, wanted *sample) error {
	body, err := json.Marshal(wanted)
	if err != nil {
		return err
	}
	_, err = samples.Patch(ctx, wanted.Name, types.ApplyPatchType, body, client.FieldOwner(engine.FieldManager), client.ForceOwnership)
	return err
}
