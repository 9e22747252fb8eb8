package engine

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// replicasManager holds spec.replicas after Usher has stopped setting it, until an autoscaler takes it.
	replicasManager = client.FieldOwner("usher-replicas")
	// orphanManager holds the fields of a child that was released, until something adopts it.
	orphanManager = "usher-orphan"
	// untrackedManager is the server's name for whoever wrote an object before its fields were tracked.
	untrackedManager = "before-first-apply"
)

func isUpdate(entry metav1.ManagedFieldsEntry) bool {
	return entry.Operation == metav1.ManagedFieldsOperationUpdate
}

// absorb makes Usher the owner of every field of the matching managers. A forced apply
// takes only the fields that it names, and would leave all their other fields in place.
func (a *applier) absorb(ctx context.Context, child *desired, match func(metav1.ManagedFieldsEntry) bool) error {
	// Kubernetes' own controllers write to a live workload all the time, so conflicts are expected.
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		live, err := a.requests.getWhole(ctx, child.ref)
		if err != nil {
			return err
		}
		if live.GetUID() != child.live.UID {
			return errors.New("it was replaced by another object while Usher took it over")
		}
		entries, managers := live.GetManagedFields(), sets.New[string]()
		for i, entry := range entries {
			if ours := entry.Manager == FieldManager && !isUpdate(entry); entry.Subresource == "" && !ours && match(entry) {
				managers.Insert(entry.Manager)
				// csaupgrade merges only entries of this operation.
				entries[i].Operation = metav1.ManagedFieldsOperationUpdate
			}
		}
		if managers.Len() == 0 {
			return nil
		}
		live.SetManagedFields(entries)
		if err := csaupgrade.UpgradeManagedFields(live, managers, FieldManager); err != nil {
			return err
		}
		updated, err := a.requests.patch(ctx, child.ref, types.JSONPatchType, []patchOperation{
			{"replace", "/metadata/resourceVersion", live.GetResourceVersion()},
			{"replace", "/metadata/managedFields", live.GetManagedFields()},
		}, asUsher)
		if err == nil {
			child.live = updated
		}
		return err
	})
}

// releaseReplicas hands spec.replicas to another field manager when the rendered workload stops setting it, as it
// does when autoscaling is turned on. If nobody owned the field, the API server would reset it to one pod.
func (a *applier) releaseReplicas(ctx context.Context, child *desired) error {
	if _, rendered, _ := unstructured.NestedFieldNoCopy(child.content.Object, "spec", "replicas"); rendered || child.live.replicas == nil {
		return nil
	}
	_, err := a.requests.apply(ctx, child.ref, child.withSpecField("replicas", int64(*child.live.replicas)), replicasManager)
	if apierrors.IsConflict(err) {
		// Someone has scaled it since, and so owns the field.
		return nil
	}
	return err
}

// withSpecField returns an apply configuration for the live child that sets one field of its spec.
func (d *desired) withSpecField(name string, value any) *unstructured.Unstructured {
	partial := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{name: value}}}
	partial.SetGroupVersionKind(d.ref.gvk())
	partial.SetNamespace(d.ref.Namespace)
	partial.SetName(d.ref.Name)
	partial.SetUID(d.live.UID)
	return partial
}
