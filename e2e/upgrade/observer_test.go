package upgrade

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/e2e/harness"
)

// resource is one of the objects that Usher reconciles.
type resource struct {
	metav1.PartialObjectMetadata `json:",inline"`
	// Spec has a different shape for each kind.
	Spec   map[string]any  `json:"spec"`
	Status commonv1.Status `json:"status"`
}

func (r *resource) ready() bool {
	return r != nil && r.Status.ObservedGeneration == r.Generation && meta.IsStatusConditionTrue(r.Status.Conditions, commonv1.ConditionReady)
}

// describe names an object in failure messages, and is its key in this package's maps.
func describe(obj client.Object) string {
	return obj.GetObjectKind().GroupVersionKind().Kind + " " + cache.MetaObjectToName(obj).String()
}

// observer sees every state that the resources go through, however briefly.
type observer struct {
	stop func()

	mu     sync.Mutex
	latest map[string]*resource
	// faults lists each Stalled condition that was seen, and each time that a watch could not go on.
	faults []string
}

// observe watches all objects of the kinds until the test ends or stop is called.
// An informer would not do: when it loses its place it lists again, and so can miss a state without saying so.
func observe(t *testing.T, env *harness.Env, kinds []schema.GroupVersionKind) *observer {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var watches sync.WaitGroup
	o := &observer{latest: map[string]*resource{}, stop: func() { cancel(); watches.Wait() }}
	t.Cleanup(o.stop)
	for _, kind := range kinds {
		existing := list(t, env, kind)
		for _, obj := range existing.Items {
			o.record(watch.Event{Type: watch.Added, Object: &obj})
		}
		watcher, err := watchtools.NewRetryWatcherWithContext(ctx, existing.GetResourceVersion(), &cache.ListWatch{
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				return env.Client.Watch(ctx, existing, &client.ListOptions{Raw: &options})
			},
		})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		watches.Go(func() {
			for event := range watcher.ResultChan() {
				o.record(event)
			}
		})
	}
	return o
}

func list(t *testing.T, env *harness.Env, kind schema.GroupVersionKind) *unstructured.UnstructuredList {
	t.Helper()
	objects := &unstructured.UnstructuredList{}
	objects.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	NewWithT(t).Expect(env.Client.List(t.Context(), objects)).To(Succeed())
	return objects
}

func (o *observer) record(event watch.Event) {
	o.mu.Lock()
	defer o.mu.Unlock()
	obj, isObject := event.Object.(*unstructured.Unstructured)
	if !isObject || event.Type == watch.Error {
		o.faults = append(o.faults, fmt.Sprintf("a watch failed: %v", event.Object))
		return
	}
	seen := &resource{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, seen); err != nil {
		o.faults = append(o.faults, fmt.Sprintf("%s cannot be read: %v", describe(obj), err))
		return
	}
	if stalled := meta.FindStatusCondition(seen.Status.Conditions, commonv1.ConditionStalled); stalled != nil {
		o.faults = append(o.faults, fmt.Sprintf("%s is Stalled: %s: %s", describe(obj), stalled.Reason, stalled.Message))
	}
	o.latest[describe(obj)] = seen
	if event.Type == watch.Deleted {
		delete(o.latest, describe(obj))
	}
}

// await waits until done is true of each named resource, and returns them all. A resource that does not exist is nil.
// It fails the test as soon as any resource has been Stalled.
func (o *observer) await(t *testing.T, names []string, want string, done func(*resource) bool) (resources map[string]*resource) {
	t.Helper()
	harness.Gomega(t).Eventually(func() ([]string, error) {
		o.mu.Lock()
		defer o.mu.Unlock()
		if len(o.faults) > 0 {
			return nil, StopTrying("the watches found a fault").Attach("faults", slices.Clone(o.faults))
		}
		resources = maps.Clone(o.latest)
		var pending []string
		for _, name := range names {
			switch r := resources[name]; {
			case done(r):
			case r == nil:
				pending = append(pending, name+" does not exist")
			default:
				pending = append(pending, fmt.Sprintf("%s has %+v", name, r.Status.Conditions))
			}
		}
		return pending, nil
	}).Should(BeEmpty(), "every resource must be %s", want)
	return resources
}

func (o *observer) seenFaults() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.faults)
}
