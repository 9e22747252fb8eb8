// Package oldoperator puts into a cluster what jaeger-operator 1.65 would have left there.
// It imitates that operator's objects and writes; the operator itself does not run.
package oldoperator

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/internal/yamlfile"
)

const (
	// Manager is the old operator's field manager.
	Manager = "jaeger-operator"
	// Identity is the value that the old operator gave the operated-by label in the fixtures.
	Identity = "observability.jaeger-operator"
	// Handover is the merge patch that gives a Jaeger to Usher.
	Handover = `{"metadata": {"labels": {"jaegertracing.io/operated-by": "usher"}}}`
)

// Installation is one Jaeger of the old operator.
type Installation struct {
	Jaeger *unstructured.Unstructured
	// Children belong to the Jaeger.
	Children []*unstructured.Unstructured
	// Others are the user's own objects, such as Secrets.
	Others []*unstructured.Unstructured
}

// Read parses an export of one Jaeger and its children.
func Read(export []byte) (*Installation, error) {
	documents, err := yamlfile.Parse(export)
	if err != nil {
		return nil, err
	}
	installation := &Installation{}
	for _, document := range documents {
		switch obj := (&unstructured.Unstructured{Object: document.Object}); {
		case obj.GetKind() == "Jaeger":
			installation.Jaeger = obj
		case metav1.GetControllerOf(obj) != nil:
			installation.Children = append(installation.Children, obj)
		default:
			installation.Others = append(installation.Others, obj)
		}
	}
	if installation.Jaeger == nil {
		return nil, errors.New("the export holds no Jaeger")
	}
	return installation, nil
}

// Load creates the installation in a namespace, and returns it as it was stored. If the Jaeger names a Secret that is
// not among Others, Load also creates that Secret, with the usual keys of Jaeger v1.
func (i *Installation) Load(ctx context.Context, c client.Client, namespace string) (*Installation, error) {
	stored := &Installation{}
	for _, other := range i.withSecret() {
		obj := fresh(other, namespace, nil)
		if err := c.Create(ctx, obj); err != nil {
			return nil, fmt.Errorf("creating %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
		stored.Others = append(stored.Others, obj)
	}

	c = client.WithFieldOwner(c, Manager)
	stored.Jaeger = fresh(i.Jaeger, namespace, nil)
	if err := c.Create(ctx, stored.Jaeger); err != nil {
		return nil, fmt.Errorf("creating the Jaeger: %w", err)
	}
	stored.Jaeger.Object["status"] = i.Jaeger.Object["status"]
	if err := c.Status().Update(ctx, stored.Jaeger); err != nil {
		return nil, fmt.Errorf("writing the Jaeger's status: %w", err)
	}
	for _, child := range i.Children {
		obj := fresh(child, namespace, stored.Jaeger)
		if err := create(ctx, c, obj); err != nil {
			return nil, fmt.Errorf("creating %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
		stored.Children = append(stored.Children, obj)
	}
	return stored, nil
}

func (i *Installation) withSecret() []*unstructured.Unstructured {
	name, _, _ := unstructured.NestedString(i.Jaeger.Object, "spec", "storage", "secretName")
	if name == "" || slices.ContainsFunc(i.Others, func(obj *unstructured.Unstructured) bool { return obj.GetName() == name }) {
		return i.Others
	}
	return append(slices.Clone(i.Others), secret(metav1.ObjectMeta{Name: name}, "ES_USERNAME", "ES_PASSWORD"))
}

// fresh copies obj without the fields that were assigned by the cluster that it came from.
func fresh(obj *unstructured.Unstructured, namespace string, owner *unstructured.Unstructured) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	obj.SetNamespace(namespace)
	obj.SetUID("")
	obj.SetResourceVersion("")
	obj.SetManagedFields(nil)
	if owner != nil {
		obj.SetOwnerReferences([]metav1.OwnerReference{{
			APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
		}})
	}
	if address, _, _ := unstructured.NestedString(obj.Object, "spec", "clusterIP"); address != corev1.ClusterIPNone {
		unstructured.RemoveNestedField(obj.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(obj.Object, "spec", "clusterIPs")
	}
	return obj
}

// create stores an object. If it has an agent sidecar, no field manager owns the sidecar, because that is how the old
// operator's injecting webhook left it.
func create(ctx context.Context, c client.Client, obj *unstructured.Unstructured) error {
	path := []string{"spec", "template", "spec", "containers"}
	containers, _, _ := unstructured.NestedSlice(obj.Object, path...)
	if obj.GetLabels()[injectedLabel] == "" {
		return c.Create(ctx, obj)
	}
	// The managed fields come from a dry run without the sidecar.
	plain := obj.DeepCopy()
	if err := unstructured.SetNestedSlice(plain.Object, containers[:len(containers)-1], path...); err != nil {
		return err
	}
	if err := c.Create(ctx, plain, client.DryRunAll); err != nil {
		return err
	}
	if err := c.Create(ctx, obj); err != nil {
		return err
	}
	entries, _, _ := unstructured.NestedSlice(plain.Object, "metadata", "managedFields")
	patch, err := (&unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"managedFields": entries}}}).MarshalJSON()
	if err != nil {
		return err
	}
	return c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}
