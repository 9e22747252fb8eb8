package oldoperator

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// reconciledKinds leaves out Jobs, which the old operator never updated or deleted.
var reconciledKinds = []schema.GroupVersionKind{
	{Version: "v1", Kind: "Secret"},
	{Version: "v1", Kind: "ServiceAccount"},
	{Version: "v1", Kind: "ConfigMap"},
	{Group: "batch", Version: "v1", Kind: "CronJob"},
	{Version: "v1", Kind: "Service"},
	{Group: "apps", Version: "v1", Kind: "Deployment"},
	{Group: "networking.k8s.io", Version: "v1", Kind: "Ingress"},
	{Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscaler"},
	{Group: "apps", Version: "v1", Kind: "DaemonSet"},
}

// Reconcile imitates the old operator when a Jaeger is handed back to it. It finds the children of a loaded
// installation by two labels and replaces their content. It creates the children that it does not find, and deletes
// those that it does not want.
func (i *Installation) Reconcile(ctx context.Context, c client.Client) error {
	c = client.WithFieldOwner(c, Manager)
	for _, kind := range reconciledKinds {
		if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return i.reconcileKind(ctx, c, kind) }); err != nil {
			return fmt.Errorf("reconciling each %s: %w", kind.Kind, err)
		}
	}
	jaeger := i.Jaeger.DeepCopy()
	if err := c.Get(ctx, client.ObjectKeyFromObject(jaeger), jaeger); err != nil {
		return err
	}
	jaeger.Object["status"] = i.Jaeger.Object["status"]
	return c.Status().Update(ctx, jaeger)
}

func (i *Installation) reconcileKind(ctx context.Context, c client.Client, kind schema.GroupVersionKind) error {
	var found unstructured.UnstructuredList
	found.SetGroupVersionKind(kind)
	err := c.List(ctx, &found, client.InNamespace(i.Jaeger.GetNamespace()),
		client.MatchingLabels{"app.kubernetes.io/instance": i.Jaeger.GetName(), "app.kubernetes.io/managed-by": Manager})
	if err != nil {
		return err
	}
	unwanted := found.Items
	for _, child := range i.Children {
		if child.GetKind() != kind.Kind {
			continue
		}
		wanted := fresh(child, child.GetNamespace(), i.Jaeger)
		if at := slices.IndexFunc(unwanted, func(live unstructured.Unstructured) bool { return live.GetName() == child.GetName() }); at >= 0 {
			err = c.Update(ctx, overwritten(&unwanted[at], wanted))
			unwanted = slices.Delete(unwanted, at, at+1)
		} else {
			err = c.Create(ctx, wanted)
		}
		if err != nil {
			return err
		}
	}
	for _, live := range unwanted {
		if err := c.Delete(ctx, &live); err != nil {
			return err
		}
	}
	return nil
}

func overwritten(live, wanted *unstructured.Unstructured) *unstructured.Unstructured {
	live.SetLabels(labels.Merge(live.GetLabels(), wanted.GetLabels()))
	live.SetAnnotations(labels.Merge(live.GetAnnotations(), wanted.GetAnnotations()))
	live.SetOwnerReferences(wanted.GetOwnerReferences())
	wanted.Object["metadata"] = live.Object["metadata"]
	return wanted
}
