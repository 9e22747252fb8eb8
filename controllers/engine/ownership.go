package engine

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// disown removes Usher's marks and owner reference, so that the child stays and anyone may adopt it.
func (p *pass) disown(ctx context.Context, live *observed) (bool, error) {
	_, err := p.setOwnership(ctx, live.ref, nil, map[string]any{
		"labels":      map[string]any{commonv1.OwnerKindLabel: nil},
		"annotations": map[string]any{commonv1.OwnerAnnotation: nil, commonv1.HashAnnotation: nil},
	})
	err = client.IgnoreNotFound(err)
	return err == nil, err
}

// alignLifetime gives a child that is never updated the one thing that must still follow the spec: whether it is deleted.
func (p *pass) alignLifetime(ctx context.Context, child *desired) error {
	reference := metav1.GetControllerOf(child.content)
	if reference != nil && reference.UID != p.parent.GetUID() {
		reference = nil
	}
	protect := isProtected(child.ref.kind, child.content.GetAnnotations()) && !child.live.protected
	if !protect && (reference != nil) == (child.live.controllerUID == string(p.parent.GetUID())) {
		return nil
	}
	metadata := map[string]any{}
	if protect {
		metadata["annotations"] = map[string]string{commonv1.PruneAnnotation: "false"}
	}
	live, err := p.setOwnership(ctx, child.ref, reference, metadata)
	if err == nil {
		child.live = live
	}
	return err
}

// setOwnership merges metadata into a child, and replaces its reference to this resource with the given one, or with none.
func (p *pass) setOwnership(ctx context.Context, child ref, reference *metav1.OwnerReference, metadata map[string]any) (*observed, error) {
	whole, err := p.fetchWhole(ctx, child)
	if err != nil {
		return nil, err
	}
	references := slices.DeleteFunc(whole.GetOwnerReferences(), func(r metav1.OwnerReference) bool {
		return r.Kind == p.parents.kind.Kind && r.Name == p.owner.Name
	})
	if reference != nil {
		references = append(references, *reference)
	}
	metadata["resourceVersion"], metadata["ownerReferences"] = whole.GetResourceVersion(), references
	return p.patch(ctx, child, types.MergePatchType, map[string]any{"metadata": metadata}, asUsher)
}
