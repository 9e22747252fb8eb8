package engine

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// staleVersion turns an apply into a create: the server ignores the resource version of
// an object that is absent, and answers 409 for one that exists. A test pins this behaviour.
const staleVersion = "1"

// applyChild brings one child up to date: one request to create or change it, none if it is unchanged.
func (p *pass) applyChild(ctx context.Context, child *desired) error {
	if p.alreadyRan(child) {
		p.count(opSkipped)
		return nil
	}
	if child.live == nil {
		if err := p.create(ctx, child); !apierrors.IsConflict(err) {
			return err
		}
		if err := p.findHolder(ctx, child); err != nil {
			return err
		}
	}

	live := child.live
	switch {
	case p.leavesAlone(child):
		p.inventory.remove(child.ref.objectID)
		return nil
	case live.deleting:
		p.unready = append(p.unready, unreadyChild{id: child.ref.objectID})
		return nil
	case p.inherited(live) && p.surveyed == nil:
		if err := p.survey(ctx); err != nil {
			return err
		}
		return errPredecessor
	case child.RunOnce:
		return p.runOnce(ctx, child)
	case live.ignored || !child.CreateOnce && p.unchanged(child):
		p.skip(child)
		return nil
	case child.CreateOnce:
		err := p.alignLifetime(ctx, child)
		p.skip(child)
		return err
	}
	return p.update(ctx, child)
}

// findHolder reads the object that made a create fail. No watch shows it, because it lacks our label.
func (p *pass) findHolder(ctx context.Context, child *desired) (err error) {
	if child.live, err = p.fetch(ctx, child.ref); err != nil {
		return err
	}
	if child.live == nil {
		return errors.New("the API server reported a conflict, but the object does not exist")
	}
	return p.checkName(ctx, child)
}

// unchanged compares hashes and not content, because the server and other webhooks respell what they store.
func (p *pass) unchanged(child *desired) bool {
	live, entry := child.live, p.inventory.get(child.ref.objectID)
	return !p.forced && live.hash == child.hash && live.owner == p.owner &&
		live.UID == entry.UID && live.fields == entry.Fields && !p.inherited(live)
}

func (p *pass) create(ctx context.Context, child *desired) error {
	child.content.SetResourceVersion(staleVersion)
	live, err := p.send(ctx, child.ref, child.content, asUsher, client.ForceOwnership)
	child.content.SetResourceVersion("")
	if err != nil {
		return err
	}
	operation := opCreated
	if entry := p.inventory.get(child.ref.objectID); entry.UID != "" && child.live == nil && !entry.Done {
		operation = opRepaired
	}
	p.settle(ctx, child, live, operation)
	return nil
}

func (p *pass) update(ctx context.Context, child *desired) error {
	operation := opUpdated
	if child.live.hash == child.hash {
		operation = opRepaired
	}
	if err := p.takeFields(ctx, child); err != nil {
		return err
	}
	if err := p.releaseReplicas(ctx, child); err != nil {
		return err
	}

	// Without the UID, a stranger's object made since our last look would be overwritten.
	child.content.SetUID(child.live.UID)
	defer child.content.SetUID("")
	live, err := p.send(ctx, child.ref, child.content, asUsher, client.ForceOwnership)
	if apierrors.IsInvalid(err) && operation == opRepaired && len(child.live.updaters) > 0 {
		// This content was valid before, so it clashes with what an editor added, such as a port of the same name.
		if err = p.absorb(ctx, child, isUpdate); err == nil {
			live, err = p.send(ctx, child.ref, child.content, asUsher, client.ForceOwnership)
		}
	}
	if changesImmutableFields(err) {
		return p.resolveImmutable(ctx, child, err)
	} else if err != nil {
		return err
	}
	if live.ResourceVersion == child.live.ResourceVersion {
		operation = opSkipped
	}
	p.settle(ctx, child, live, operation)
	return nil
}

// takeFields makes the fields of an earlier writer ours, so that the next apply removes those that are not rendered.
func (p *pass) takeFields(ctx context.Context, child *desired) error {
	switch {
	case p.inherited(child.live):
		return p.inherit(ctx, child)
	case !p.owns(child.live):
		return p.absorb(ctx, child, func(entry metav1.ManagedFieldsEntry) bool {
			return strings.HasPrefix(entry.Manager, "kubectl") || entry.Manager == "helm" || entry.Manager == untrackedManager
		})
	}
	return nil
}

// send is one server-side apply.
func (p *pass) send(ctx context.Context, target ref, content *unstructured.Unstructured, options ...client.PatchOption) (*observed, error) {
	return p.patch(ctx, target, types.ApplyPatchType, content.Object, options...)
}

func (p *pass) patch(ctx context.Context, target ref, format types.PatchType, patch any, options ...client.PatchOption) (*observed, error) {
	resource, err := p.resource(target)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	answer, err := resource.Patch(ctx, target.Name, format, body, options...)
	if err != nil {
		return nil, err
	}
	live := observe(target.gvk(), answer)
	if !p.delegated() && live.owner == p.owner {
		p.engine.children.wrote(live)
	}
	return live, nil
}

// settle records a child as applied.
func (p *pass) settle(ctx context.Context, child *desired, live *observed, op operation) {
	child.live = live
	delete(p.surveyed, child.ref.objectID)
	p.inventory.set(child.ref, commonv1.InventoryEntry{UID: live.UID, Fields: live.fields})
	p.changed(ctx, op, child.ref.objectID)
	p.noteHealth(child)
}

// skip keeps the recorded fields, so that drift in an ignored child is repaired once it is no longer ignored.
func (p *pass) skip(child *desired) {
	p.count(opSkipped)
	if entry := p.inventory.get(child.ref.objectID); entry.UID != child.live.UID || entry.ref != child.ref {
		p.inventory.set(child.ref, commonv1.InventoryEntry{UID: child.live.UID, Fields: child.live.fields})
	}
	p.noteHealth(child)
}

func (p *pass) noteHealth(child *desired) {
	if state := child.live.health; !state.ready || child.RunOnce && !state.finished {
		p.unready = append(p.unready, unreadyChild{id: child.ref.objectID, failure: state.failure, hint: child.Hint})
	}
}
