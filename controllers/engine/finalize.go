package engine

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// Finalizer is on a resource only while it has children that the garbage collector cannot remove for it.
const Finalizer = "usher.dev/cleanup"

func (p *pass) orphans() bool {
	return p.delegated() && p.delegation.Orphan
}

// outsideOwner reports whether a child is where an owner reference cannot reach.
func (p *pass) outsideOwner(id objectID) bool {
	return p.owner.Namespace != "" && id.Namespace != p.owner.Namespace
}

func (p *pass) needsFinalizer() bool {
	return p.needsFinalizerForRendered || p.orphans() || p.inventory.any(func(entry inventoryEntry) bool {
		return !p.rendered[entry.ref.objectID] && p.outsideOwner(entry.ref.objectID)
	})
}

func (p *pass) setFinalizer(ctx context.Context, present bool) (err error) {
	finalizers := slices.Clone(p.parent.Finalizers)
	if slices.Contains(finalizers, Finalizer) == present {
		return nil
	}
	if present {
		finalizers = append(finalizers, Finalizer)
	} else {
		finalizers = slices.DeleteFunc(finalizers, func(name string) bool { return name == Finalizer })
	}
	p.parent, err = p.parents.setFinalizers(ctx, p.parent, finalizers)
	return err
}

// secureOrphans makes a choice to orphan hold even if no pass gets as far as removing the children's owner references.
func (p *pass) secureOrphans(ctx context.Context) error {
	if !p.orphans() || p.parent.GetDeletionTimestamp() != nil {
		return nil
	}
	return p.setFinalizer(ctx, true)
}

// finalize does for a deleted resource what the garbage collector cannot. It never makes a child.
func (p *pass) finalize(ctx context.Context) error {
	if !slices.Contains(p.parent.GetFinalizers(), Finalizer) {
		return nil
	}
	err := p.connect(ctx)
	switch {
	case err != nil:
	case p.orphans():
		err = p.release(ctx, func(objectID) bool { return true }, p.disown)
	default:
		// What lies inside is left to the garbage collector, and may be what gives the account its rights.
		err = p.release(ctx, p.outsideOwner, p.pruneChild)
	}
	if err != nil {
		if !p.accountIsGone(ctx) {
			return err
		}
		p.reportOrphans(ctx)
	}
	return failed(commonv1.ReasonPruneFailed, client.IgnoreNotFound(p.setFinalizer(ctx, false)))
}

// accountIsGone is the one thing that Usher asks as itself for a delegated resource: a missing account cannot say so.
func (p *pass) accountIsGone(ctx context.Context) bool {
	if !p.delegated() {
		return false
	}
	if p.delegation.ServiceAccount == "" {
		return true
	}
	accounts, err := p.engine.Client.Resource(serviceAccountKind.WithVersion("v1"), p.owner.Namespace)
	if err != nil {
		return false
	}
	_, err = accounts.MetadataOnly().Get(ctx, p.delegation.ServiceAccount)
	return apierrors.IsNotFound(err)
}

func (p *pass) reportOrphans(ctx context.Context) {
	var left []string
	for _, entry := range p.inventory.list() {
		if p.outsideOwner(entry.ref.objectID) {
			left = append(left, entry.ref.String())
		}
	}
	if len(left) > 0 {
		p.emit(ctx, corev1.EventTypeWarning, "Orphaned",
			"ServiceAccount "+p.delegation.ServiceAccount+" is gone, so these were left behind: "+enumerate(left, ", "))
	}
}
