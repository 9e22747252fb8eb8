package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
)

// The methods in this file name a resource as kubectl does, such as "jaeger" or "deployments.apps", but they do not
// start kubectl. They also work for cluster-scoped resources.

// Object reads any object.
func (n *Namespace) Object(resource, name string) (*unstructured.Unstructured, error) {
	obj, err := n.stub(resource, name)
	if err != nil {
		return nil, err
	}
	return obj, n.Get(name, obj)
}

// MustObject is Object for one that has to exist.
func (n *Namespace) MustObject(resource, name string) *unstructured.Unstructured {
	n.t.Helper()
	obj, err := n.Object(resource, name)
	n.must(err)
	return obj
}

// Field returns the text at a JSONPath such as ".status.phase". It is empty if the field is absent.
// It suits Eventually: g.Eventually(ns.Field).WithArguments("jaeger", "a", ".status.phase").Should(Equal("Running")).
func (n *Namespace) Field(resource, name, path string) (string, error) {
	obj, err := n.Object(resource, name)
	if err != nil {
		return "", err
	}
	query := jsonpath.New(path).AllowMissingKeys(true)
	if err := query.Parse("{" + path + "}"); err != nil {
		return "", err
	}
	var text strings.Builder
	err = query.Execute(&text, obj.Object)
	return text.String(), err
}

// List reads the objects of a resource.
func (n *Namespace) List(resource string) ([]unstructured.Unstructured, error) {
	kind, err := n.env.kindFor(resource)
	if err != nil {
		return nil, err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	err = n.User.Client.List(n.t.Context(), list, client.InNamespace(n.Name))
	return list.Items, err
}

// Names lists the names of a resource's objects.
func (n *Namespace) Names(resource string) ([]string, error) {
	objects, err := n.List(resource)
	names := make([]string, len(objects))
	for i, obj := range objects {
		names[i] = obj.GetName()
	}
	return names, err
}

// Patch sends a JSON merge patch. A subresource, such as "status", may follow.
func (n *Namespace) Patch(resource, name, patch string, subresource ...string) {
	n.t.Helper()
	obj, err := n.stub(resource, name)
	n.must(err)
	merge := client.RawPatch(types.MergePatchType, []byte(patch))
	if len(subresource) > 0 {
		n.must(n.User.Client.SubResource(subresource[0]).Patch(n.t.Context(), obj, merge))
		return
	}
	n.must(n.User.Client.Patch(n.t.Context(), obj, merge))
}

// Delete deletes an object, and does not wait.
func (n *Namespace) Delete(resource, name string) {
	n.t.Helper()
	obj, err := n.stub(resource, name)
	n.must(err)
	n.must(n.User.Client.Delete(n.t.Context(), obj, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

// WaitReady waits until an object's present generation is Ready.
func (n *Namespace) WaitReady(resource, name string) {
	n.t.Helper()
	n.WaitFor(resource, name, "Ready", metav1.ConditionTrue)
}

// WaitFor waits until an object's present generation has a condition of the given type and status. If reasons are
// given, the condition must also have one of them.
func (n *Namespace) WaitFor(resource, name, conditionType string, status metav1.ConditionStatus, reasons ...string) metav1.Condition {
	n.t.Helper()
	var found *metav1.Condition
	n.must(cluster.Await(n.t.Context(), func(context.Context) error {
		conditions, err := n.Conditions(resource, name)
		if err != nil {
			return err
		}
		found = meta.FindStatusCondition(conditions, conditionType)
		if found == nil || found.Status != status || len(reasons) > 0 && !slices.Contains(reasons, found.Reason) {
			return fmt.Errorf("%s %s: want %s=%s %v, have %+v", resource, name, conditionType, status, reasons, conditions)
		}
		return nil
	}))
	return *found
}

// Conditions returns an object's conditions, or an error while its status is about an older generation.
func (n *Namespace) Conditions(resource, name string) ([]metav1.Condition, error) {
	obj, err := n.Object(resource, name)
	if err != nil {
		return nil, err
	}
	var typed struct {
		Status struct {
			ObservedGeneration int64              `json:"observedGeneration"`
			Conditions         []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &typed); err != nil {
		return nil, err
	}
	if seen := typed.Status.ObservedGeneration; seen != 0 && seen != obj.GetGeneration() {
		return nil, fmt.Errorf("%s %s: the status is of generation %d, not %d", resource, name, seen, obj.GetGeneration())
	}
	return typed.Status.Conditions, nil
}

// WaitExists waits until an object exists, and returns it.
func (n *Namespace) WaitExists(resource, name string) (obj *unstructured.Unstructured) {
	n.t.Helper()
	n.must(cluster.Await(n.t.Context(), func(context.Context) (err error) {
		obj, err = n.Object(resource, name)
		return err
	}))
	return obj
}

// WaitGone waits until an object does not exist.
func (n *Namespace) WaitGone(resource, name string) {
	n.t.Helper()
	n.must(cluster.Await(n.t.Context(), func(context.Context) error {
		_, err := n.Object(resource, name)
		if apierrors.IsNotFound(err) {
			return nil
		}
		return cmp.Or(err, fmt.Errorf("%s %s still exists", resource, name))
	}))
}

func (n *Namespace) stub(resource, name string) (*unstructured.Unstructured, error) {
	kind, err := n.env.kindFor(resource)
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(kind)
	obj.SetNamespace(n.Name)
	obj.SetName(name)
	return obj, nil
}

// kindFor resolves a resource's name, such as "jaeger" or "deployments.apps".
func (e *Env) kindFor(resource string) (schema.GroupVersionKind, error) {
	wanted := schema.ParseGroupResource(strings.ToLower(resource)).WithVersion("")
	kind, err := e.mapper.KindFor(wanted)
	if meta.IsNoMatchError(err) {
		e.mapper.Reset()
		return e.mapper.KindFor(wanted)
	}
	return kind, err
}
