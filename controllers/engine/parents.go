package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/internal/kube"
)

// parents reads and writes the resources of one kind, always as Usher itself.
type parents struct {
	kind   schema.GroupVersionKind
	client *kube.Client
	// watches are complete before the first pass, and never change after it.
	watches byNamespace

	// written holds the answer to our last write until the watch has caught up with it.
	mu      sync.Mutex
	written map[types.NamespacedName]*stored
}

// watch starts to follow the resources of some namespaces, and calls wake for each one that needs a pass.
func (p *parents) watch(ctx context.Context, namespaces []string, wake func(types.NamespacedName)) error {
	changed := func(item any) { wake(keyOf(item)) }
	handler := cache.ResourceEventHandlerFuncs{AddFunc: changed, DeleteFunc: changed, UpdateFunc: func(old, item any) {
		if p.needsPass(kube.Unwrap(old), kube.Unwrap(item)) {
			changed(item)
		}
	}}
	for _, namespace := range namespaces {
		resource, err := p.client.Resource(p.kind, namespace)
		if err != nil {
			return err
		}
		p.watches[namespace] = resource.Typed().Watch(ctx, kube.WatchOptions{Shrink: kube.Slim, Handler: handler})
	}
	return nil
}

// get returns the newest known version, which must not be changed, or nil.
func (p *parents) get(ctx context.Context, key types.NamespacedName) (*stored, error) {
	watch := p.watches.covering(key.Namespace)
	if err := watch.Synced(ctx); err != nil {
		return nil, fmt.Errorf("watching %ss: %w", p.kind.Kind, err)
	}
	p.mu.Lock()
	written := p.written[key]
	p.mu.Unlock()

	item, _, err := watch.Store.GetByKey(cache.NamespacedNameAsObjectName(key).String())
	cached, found := item.(*stored)
	if found && written != nil && newer(written.ResourceVersion, cached.ResourceVersion) {
		return written, nil
	}
	if written != nil {
		p.forgetWrite(key, written.ResourceVersion)
	}
	return cached, err
}

func (p *parents) names() []types.NamespacedName {
	var names []types.NamespacedName
	for _, watch := range p.watches {
		for _, item := range watch.Store.List() {
			names = append(names, keyOf(item))
		}
	}
	return names
}

func keyOf(item any) types.NamespacedName {
	return cache.MetaObjectToName(kube.Unwrap(item)).AsNamespacedName()
}

// needsPass filters out the echo of our own last write.
func (p *parents) needsPass(old, obj metav1.Object) bool {
	ours := p.forgetWrite(keyOf(obj), obj.GetResourceVersion())
	// After a broken watch, one event may stand for our write and for others before it.
	return !ours || old.GetGeneration() != obj.GetGeneration() ||
		!maps.Equal(old.GetLabels(), obj.GetLabels()) || !maps.Equal(old.GetAnnotations(), obj.GetAnnotations())
}

func (p *parents) forgetWrite(key types.NamespacedName, resourceVersion string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if written := p.written[key]; written == nil || written.GetResourceVersion() != resourceVersion {
		return false
	}
	delete(p.written, key)
	return true
}

type patchOperation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// setStatus replaces the whole status, unless the name now belongs to a new object.
func (p *parents) setStatus(ctx context.Context, obj *stored, status any) (*stored, error) {
	patch := []patchOperation{{"test", "/metadata/uid", obj.GetUID()}, {"add", "/status", status}}
	updated, err := p.patch(ctx, obj, patch, kube.Resource.PatchStatus)
	if err != nil {
		return obj, fmt.Errorf("writing the status: %w", err)
	}
	return updated, nil
}

// setFinalizers replaces the finalizers, unless someone else has written since obj was read.
func (p *parents) setFinalizers(ctx context.Context, obj *stored, finalizers []string) (*stored, error) {
	patch := []patchOperation{{"replace", "/metadata/resourceVersion", obj.GetResourceVersion()}, {"add", "/metadata/finalizers", finalizers}}
	updated, err := p.patch(ctx, obj, patch, kube.Resource.Patch)
	if err != nil {
		return obj, fmt.Errorf("writing the finalizers: %w", err)
	}
	return updated, nil
}

// patcher is the Patch or the PatchStatus of kube.Resource.
type patcher func(kube.Resource, context.Context, string, types.PatchType, []byte, ...client.PatchOption) (metav1.Object, error)

func (p *parents) patch(ctx context.Context, obj *stored, patch []patchOperation, send patcher) (*stored, error) {
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	resource, err := p.client.Resource(p.kind, obj.GetNamespace())
	if err != nil {
		return nil, err
	}
	answer, err := send(resource.Typed(), ctx, obj.GetName(), types.JSONPatchType, body, asUsher)
	if err != nil {
		return nil, err
	}
	updated, _ := kube.Slim(answer).(*stored)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.written[keyOf(obj)] = updated
	return updated, nil
}
