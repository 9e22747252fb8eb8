package engine

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/kube"
	"github.com/usher-operator/usher/internal/platform"
)

// pass is one run over one resource.
type pass struct {
	engine     *engine
	parents    *parents
	childKinds []schema.GroupVersionKind
	facts      platform.Facts

	owner ownerID
	// parent is replaced by the answer to each write, so its spec may run ahead of generation.
	parent     *stored
	generation int64

	predecessor *predecessor
	delegation  *Delegation
	// client reads and writes children. It is nil until connect has chosen the identity.
	client *kube.Client

	inventory *inventory
	// checkpoint stores the inventory in mid-pass, before work that no watch could find again after a crash.
	checkpoint func(context.Context) error
	// surveyed holds the predecessor's children, once they have been looked for.
	surveyed  map[objectID]*observed
	following []subject
	// forced applies even the children that look unchanged.
	forced      bool
	specChanged bool
	first       bool

	progress
}

// progress is what a pass has done and found.
type progress struct {
	rendered map[objectID]bool
	revision string
	// needsFinalizerForRendered is true if only a finalizer can remove some rendered child.
	needsFinalizerForRendered bool
	// complete is true once every rendered child is up to date.
	complete bool
	// incomplete is what rendering still waits for.
	incomplete string
	// again asks for another pass, because this one made something that rendering depends on.
	again   bool
	unready []unreadyChild
	changes []change
}

type unreadyChild struct {
	id            objectID
	failure, hint string
}

func (p *pass) configure(status *commonv1.Status, predecessor *predecessor, delegation *Delegation) {
	p.predecessor, p.delegation = predecessor, delegation
	p.inventory = readInventory(status.Inventory)
	p.forced = p.parent.GetAnnotations()[commonv1.ReconcileAnnotation] != status.LastHandledReconcile
	p.specChanged = status.ObservedGeneration != p.generation
	p.first = len(status.Inventory) == 0
}

func (p *pass) delegated() bool {
	return p.delegation != nil
}

// connect makes children readable. A delegated pass never falls back on Usher's own identity.
func (p *pass) connect(ctx context.Context) (err error) {
	switch {
	case !p.delegated():
		p.client = p.engine.Client
		err = p.engine.watchChildren(ctx, p.childKinds, p.owner.Namespace, p.facts)
	case p.accountIsGone(ctx):
		// The API server would impersonate it all the same, so deleting an account would revoke nothing.
		err = plan.Wait(commonv1.ReasonServiceAccountNotFound, "ServiceAccount %q does not exist in namespace %q", p.delegation.ServiceAccount, p.owner.Namespace)
	default:
		p.client, err = p.engine.Client.As(p.owner.Namespace, p.delegation.ServiceAccount)
	}
	return failed(commonv1.ReasonGatherFailed, err)
}

func (p *pass) follow(ctx context.Context, what subject) ([]any, error) {
	p.following = append(p.following, what)
	return p.engine.followed.follow(ctx, p.owner, what)
}

// known returns an object without a request. Nil does not prove that it is absent.
func (p *pass) known(id objectID) *observed {
	if p.delegated() {
		return nil
	}
	if live, ok := p.surveyed[id]; ok {
		return live
	}
	return p.engine.children.get(id)
}

// fetch reads an object from the API server. It returns nil if it, or its API version, is absent.
func (p *pass) fetch(ctx context.Context, what ref) (*observed, error) {
	live, _, err := p.fetchIfServed(ctx, what)
	return live, err
}

// fetchInAnyVersion is fetch for an object that may have outlived the version through which it was made.
func (p *pass) fetchInAnyVersion(ctx context.Context, what ref) (*observed, error) {
	live, served, err := p.fetchIfServed(ctx, what)
	if served || err != nil || what.kind.Group == "" {
		return live, err
	}
	versions, err := p.client.Versions(ctx, what.kind.Group)
	for _, version := range versions {
		if live, served, err := p.fetchIfServed(ctx, ref{what.objectID, version}); served || err != nil {
			return live, err
		}
	}
	return nil, err
}

func (p *pass) fetchIfServed(ctx context.Context, what ref) (live *observed, served bool, err error) {
	resource, err := p.resource(what)
	var obj metav1.Object
	if err == nil {
		obj, err = resource.Get(ctx, what.Name)
	}
	switch {
	case kube.IsUnserved(err):
		// The definition may have come back with another scope or plural.
		return nil, false, p.engine.Client.Rediscover()
	case meta.IsNoMatchError(err):
		return nil, false, nil
	case err != nil:
		return nil, true, client.IgnoreNotFound(err)
	}
	return observe(what.gvk(), obj), true, nil
}

func (p *pass) resource(what ref) (kube.Resource, error) {
	return childResource(p.client, what.gvk(), what.Namespace)
}

// owns reports whether live is this resource's child. Any one proof is enough, since
// a careless edit can remove the others, but another resource's marks outweigh them all.
func (p *pass) owns(live *observed) bool {
	if live.owner != (ownerID{}) {
		return live.owner == p.owner
	}
	return live.UID == p.inventory.get(live.ref.objectID).UID || live.controllerUID == string(p.parent.GetUID())
}
