package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/internal/kube"
)

// ownerStore reads and writes the resources of one kind, always as Usher itself.
type ownerStore struct {
	kind   schema.GroupVersionKind
	client *kube.Client
	// watches is filled before the first reconcile, and never changes after it.
	watches byNamespace

	mu sync.Mutex
	// written holds the answer to Usher's last write until the watch has caught up with it.
	written map[types.NamespacedName]*stored

	// orphaning holds the UIDs of the resources that were seen being deleted with --cascade=orphan.
	// The garbage collector takes its finalizer away at once, so a reconcile may come too late to see it.
	orphaning sync.Map
}

// watch starts to follow the resources of some namespaces, and calls wake for each one that needs a reconcile.
func (s *ownerStore) watch(ctx context.Context, namespaces []string, wake func(types.NamespacedName)) error {
	changed := func(item any) { wake(keyOf(item)) }
	gone := func(item any) {
		s.orphaning.Delete(kube.Unwrap(item).GetUID())
		changed(item)
	}
	handler := cache.ResourceEventHandlerFuncs{AddFunc: changed, DeleteFunc: gone, UpdateFunc: func(old, item any) {
		if s.needsReconcile(kube.Unwrap(old), kube.Unwrap(item)) {
			changed(item)
		}
	}}
	for _, namespace := range namespaces {
		resource, err := s.client.Resource(s.kind, namespace)
		if err != nil {
			return err
		}
		s.watches[namespace] = resource.Typed().Watch(ctx, kube.WatchOptions{Shrink: s.shrink, Handler: handler})
	}
	return nil
}

// shrink sees every version of a resource before a reconcile can.
func (s *ownerStore) shrink(obj metav1.Object) metav1.Object {
	if obj.GetDeletionTimestamp() != nil && slices.Contains(obj.GetFinalizers(), metav1.FinalizerOrphanDependents) {
		s.orphaning.Store(obj.GetUID(), true)
	}
	return kube.Slim(obj)
}

// isDeleted asks the API server whether a resource is gone, or is being deleted.
func (s *ownerStore) isDeleted(ctx context.Context, obj *stored) (bool, error) {
	resource, err := s.client.Resource(s.kind, obj.Namespace)
	if err != nil {
		return false, err
	}
	live, err := resource.MetadataOnly().Get(ctx, obj.Name)
	if err != nil {
		return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
	}
	return live.GetUID() != obj.UID || live.GetDeletionTimestamp() != nil, nil
}

// orphanDependents changes a deletion that has begun, so that the garbage collector removes the children's owner references.
func (s *ownerStore) orphanDependents(ctx context.Context, obj *stored) (*stored, error) {
	resource, err := s.client.Resource(s.kind, obj.Namespace)
	if err != nil {
		return obj, err
	}
	if err := resource.DeleteWith(ctx, obj.Name, obj.UID, metav1.DeletePropagationOrphan); err != nil {
		return obj, fmt.Errorf("asking the garbage collector to keep the children: %w", err)
	}
	answer, err := resource.Typed().Get(ctx, obj.Name)
	if err != nil {
		return obj, err
	}
	updated, _ := kube.Slim(answer).(*stored)
	return updated, nil
}

// covers reports whether the resources of a namespace are watched.
func (s *ownerStore) covers(namespace string) bool {
	return s.watches.covering(namespace) != nil
}

// get returns the newest known version of a resource, or nil. The caller must not change it.
func (s *ownerStore) get(ctx context.Context, key types.NamespacedName) (*stored, error) {
	watch := s.watches.covering(key.Namespace)
	if err := watch.Synced(ctx); err != nil {
		return nil, fmt.Errorf("watching %ss: %w", s.kind.Kind, err)
	}
	s.mu.Lock()
	written := s.written[key]
	s.mu.Unlock()

	item, _, err := watch.Store.GetByKey(cache.NamespacedNameAsObjectName(key).String())
	cached, found := item.(*stored)
	if found && written != nil && newer(written.ResourceVersion, cached.ResourceVersion) {
		return written, nil
	}
	if written != nil {
		s.forgetWrite(key, written.ResourceVersion)
	}
	return cached, err
}

func (s *ownerStore) names() []types.NamespacedName {
	var names []types.NamespacedName
	for _, watch := range s.watches {
		for _, item := range watch.Store.List() {
			names = append(names, keyOf(item))
		}
	}
	return names
}

func keyOf(item any) types.NamespacedName {
	return cache.MetaObjectToName(kube.Unwrap(item)).AsNamespacedName()
}

// needsReconcile is false for the event that only echoes Usher's own last write.
func (s *ownerStore) needsReconcile(old, obj metav1.Object) bool {
	ours := s.forgetWrite(keyOf(obj), obj.GetResourceVersion())
	// After a broken watch, one event may stand for Usher's write and also for someone else's before it.
	return !ours || old.GetGeneration() != obj.GetGeneration() ||
		!maps.Equal(old.GetLabels(), obj.GetLabels()) || !maps.Equal(old.GetAnnotations(), obj.GetAnnotations())
}

func (s *ownerStore) forgetWrite(key types.NamespacedName, resourceVersion string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if written := s.written[key]; written == nil || written.GetResourceVersion() != resourceVersion {
		return false
	}
	delete(s.written, key)
	return true
}

type patchOperation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// setStatus replaces the whole status, unless the name now belongs to a new object.
func (s *ownerStore) setStatus(ctx context.Context, obj *stored, status any) (*stored, error) {
	patch := []patchOperation{{"test", "/metadata/uid", obj.GetUID()}, {"add", "/status", status}}
	updated, err := s.patch(ctx, obj, patch, kube.Resource.PatchStatus)
	if err != nil {
		return obj, fmt.Errorf("writing the status: %w", err)
	}
	return updated, nil
}

// setFinalizers replaces the finalizers, unless someone else has written since obj was read.
func (s *ownerStore) setFinalizers(ctx context.Context, obj *stored, finalizers []string) (*stored, error) {
	patch := []patchOperation{{"replace", "/metadata/resourceVersion", obj.GetResourceVersion()}, {"add", "/metadata/finalizers", finalizers}}
	updated, err := s.patch(ctx, obj, patch, kube.Resource.Patch)
	if err != nil {
		return obj, fmt.Errorf("writing the finalizers: %w", err)
	}
	return updated, nil
}

// patcher is the Patch or the PatchStatus of kube.Resource.
type patcher func(kube.Resource, context.Context, string, types.PatchType, []byte, ...client.PatchOption) (metav1.Object, error)

func (s *ownerStore) patch(ctx context.Context, obj *stored, patch []patchOperation, send patcher) (*stored, error) {
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	resource, err := s.client.Resource(s.kind, obj.GetNamespace())
	if err != nil {
		return nil, err
	}
	answer, err := send(resource.Typed(), ctx, obj.GetName(), types.JSONPatchType, body, asUsher)
	if err != nil {
		return nil, err
	}
	updated, _ := kube.Slim(answer).(*stored)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.written[keyOf(obj)] = updated
	return updated, nil
}
