package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/platform"
)

// liveWorld is the World of one pass in a cluster.
type liveWorld struct{ *pass }

func (w liveWorld) Platform() platform.Facts { return w.facts }

func (liveWorld) Offline() bool { return false }

func (w liveWorld) Get(ctx context.Context, kind schema.GroupVersionKind, key types.NamespacedName, into any) error {
	var found []*unstructured.Unstructured
	if key.Name != "" {
		var err error
		if found, err = w.read(ctx, newRef(kind, key.Namespace, key.Name)); err != nil {
			return err
		}
	}
	if len(found) == 0 {
		return apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: strings.ToLower(kind.Kind)}, key.Name)
	}
	if whole, ok := into.(*unstructured.Unstructured); ok {
		found[0].DeepCopyInto(whole)
		return nil
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(found[0].Object, into); err != nil {
		return fmt.Errorf("reading %s %s: %w", kind.Kind, key.Name, err)
	}
	return nil
}

func (w liveWorld) List(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*unstructured.Unstructured, error) {
	found, err := w.read(ctx, newRef(kind, namespace, ""))
	slices.SortFunc(found, func(a, b *unstructured.Unstructured) int {
		return cmp.Or(strings.Compare(a.GetNamespace(), b.GetNamespace()), strings.Compare(a.GetName(), b.GetName()))
	})
	return found, err
}

func (w liveWorld) read(ctx context.Context, what ref) ([]*unstructured.Unstructured, error) {
	switch {
	case w.facts.Lacks(what.gvk()):
		return nil, nil
	case w.delegated():
		return w.readAsAccount(ctx, what)
	}
	items, err := w.follow(ctx, subject{ref: what})
	return wholeObjects(items), err
}

func (w liveWorld) readAsAccount(ctx context.Context, what ref) ([]*unstructured.Unstructured, error) {
	resource, err := w.client.Resource(what.gvk(), what.Namespace)
	if err != nil {
		return nil, err
	}
	if what.Name == "" {
		items, err := resource.List(ctx, metav1.ListOptions{})
		return wholeObjects(items), err
	}
	obj, err := resource.GetWhole(ctx, what.Name)
	if err != nil {
		return nil, err
	}
	kube.Slim(obj)
	return []*unstructured.Unstructured{obj}, nil
}

func wholeObjects[T any](items []T) []*unstructured.Unstructured {
	objects := make([]*unstructured.Unstructured, len(items))
	for i, item := range items {
		objects[i], _ = any(item).(*unstructured.Unstructured)
	}
	return objects
}

func (w liveWorld) Child(kind schema.GroupKind, key types.NamespacedName) (Child, bool) {
	id := objectID{kind, key}
	live := w.known(id)
	if live == nil {
		// A finished Job may have been removed since.
		done := w.inventory.get(id).Done
		return Child{Ready: done}, done
	}
	if !w.owns(live) || live.deleting {
		return Child{}, false
	}
	child := Child{Selector: live.selector, Host: live.host, Inherited: w.inherited(live)}
	child.Ready = live.health.ready && (kind != jobKind || live.health.finished)
	if kind == serviceKind && !child.Inherited && !live.ownsSelector {
		// A render that kept an edited selector would turn drift into the desired state.
		child.Selector = nil
	}
	return child, true
}
