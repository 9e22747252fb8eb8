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
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/usher-operator/usher/internal/kube"
)

// parents reads and writes the resources of one kind, always as Usher itself.
type parents struct {
	kind   schema.GroupVersionKind
	cache  client.Reader
	client *kube.Client

	// written holds the answer to our last write until the cache has caught up with it.
	mu      sync.Mutex
	written map[types.NamespacedName]*stored
}

func (p *parents) empty() *stored {
	obj := &stored{}
	obj.SetGroupVersionKind(p.kind)
	return obj
}

// get returns the newest known version, which must not be changed, or nil.
func (p *parents) get(ctx context.Context, key types.NamespacedName) (*stored, error) {
	p.mu.Lock()
	written := p.written[key]
	p.mu.Unlock()

	cached := p.empty()
	err := p.cache.Get(ctx, key, cached, client.UnsafeDisableDeepCopy)
	if err == nil && written != nil && newer(written.GetResourceVersion(), cached.GetResourceVersion()) {
		return written, nil
	}
	if written != nil {
		p.forgetWrite(key, written.GetResourceVersion())
	}
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return cached, nil
}

func (p *parents) list(ctx context.Context) ([]stored, error) {
	list := &storedList{}
	list.SetGroupVersionKind(kube.ListKind(p.kind))
	err := p.cache.List(ctx, list, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// needsPass filters out the echo of our own last write.
func (p *parents) needsPass(e event.UpdateEvent) bool {
	old, obj := e.ObjectOld, e.ObjectNew
	ours := p.forgetWrite(client.ObjectKeyFromObject(obj), obj.GetResourceVersion())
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
	p.written[client.ObjectKeyFromObject(obj)] = updated
	return updated, nil
}
