package engine

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Controller is a Kind of any type.
type Controller interface {
	// GVK names the kind that is reconciled.
	GVK() schema.GroupVersionKind
	// ChildKinds lists the types of object that the kind declares as its children.
	ChildKinds() []schema.GroupVersionKind
	// Preview returns the children of the resource in raw, in the order
	// of applying, without the marks and owner references that a cluster adds.
	Preview(ctx context.Context, raw []byte, world World) ([]*unstructured.Unstructured, error)

	setup(*engine) error
}

// GVK implements Controller.
func (k *Kind[T, S, F]) GVK() schema.GroupVersionKind {
	return k.Admission.GVK()
}

// ChildKinds implements Controller.
func (k *Kind[T, S, F]) ChildKinds() []schema.GroupVersionKind {
	return k.Children
}

// Preview implements Controller.
func (k *Kind[T, S, F]) Preview(ctx context.Context, raw []byte, world World) ([]*unstructured.Unstructured, error) {
	obj, settings, report := k.Admission.Admit(raw, world.Platform())
	if report.Failed() {
		return nil, report.Errors.ToAggregate()
	}
	facts, err := k.Gather(ctx, obj, settings, world)
	if err != nil {
		return nil, err
	}
	if k.Resolve != nil {
		if settings, err = k.Resolve(obj, settings, facts); err != nil {
			return nil, err
		}
	}
	rendered, err := k.Render(obj, settings, facts)
	if err != nil {
		return nil, err
	}
	var children []*unstructured.Unstructured
	for _, object := range rendered.Objects() {
		child, err := object.Unstructured()
		if err != nil {
			return nil, fmt.Errorf("rendering %s: %w", obj.GetName(), err)
		}
		prepareForApply(child)
		children = append(children, child)
	}
	return children, nil
}
