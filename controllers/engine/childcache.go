package engine

import (
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/usher-operator/usher/internal/kube"
)

// confirmWithin is how long the answer to one of Usher's writes is trusted without its watch event.
// No event comes for an object that was made and deleted while the watch was broken.
const confirmWithin = time.Minute

// childCache holds the newest known state of every watched child. It takes the answers to Usher's
// own writes as well as watch events, so that a reconcile never sees an older state than the one before it did.
type childCache struct {
	// wake asks for an owner to be reconciled, and reports whether that will happen.
	wake func(ownerID) bool

	mu      sync.Mutex
	byID    map[objectID]cachedChild
	byOwner map[ownerID][]objectID
}

type cachedChild struct {
	*observed
	// gone means that the child was deleted. Its entry stays until sweep, so that a slow answer to an earlier write cannot bring it back.
	gone bool
	// written is set until the watch confirms Usher's own write.
	written time.Time
}

func newChildCache(wake func(ownerID) bool) *childCache {
	return &childCache{wake: wake, byID: map[objectID]cachedChild{}, byOwner: map[ownerID][]objectID{}}
}

// get returns the child of any owner, or nil.
func (c *childCache) get(id objectID) *observed {
	c.mu.Lock()
	defer c.mu.Unlock()
	if child := c.byID[id]; !child.gone {
		return child.observed
	}
	return nil
}

// ownedBy lists the objects whose ownership label and annotation name an owner.
func (c *childCache) ownedBy(owner ownerID) []*observed {
	c.mu.Lock()
	defer c.mu.Unlock()
	var children []*observed
	for _, id := range c.byOwner[owner] {
		if child := c.byID[id]; !child.gone {
			children = append(children, child.observed)
		}
	}
	slices.SortFunc(children, func(a, b *observed) int { return strings.Compare(a.ref.String(), b.ref.String()) })
	return children
}

// sweep drops an owner's deleted children. Call it between reconciles, when none of its writes is in flight.
func (c *childCache) sweep(owner ownerID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range slices.Clone(c.byOwner[owner]) {
		if child := c.byID[id]; child.gone || !child.written.IsZero() && time.Since(child.written) > confirmWithin {
			c.remove(id)
		}
	}
}

// wrote records the answer to one of Usher's own writes.
func (c *childCache) wrote(live *observed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.byID[live.ref.objectID]; !ok || newer(live.ResourceVersion, known.ResourceVersion) {
		c.put(cachedChild{observed: live, written: time.Now()})
	}
}

// deleted records one of Usher's own deletions. The watch event that follows starts a reconcile.
func (c *childCache) deleted(live *observed) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.byID[live.ref.objectID]; ok && known.UID == live.UID {
		deleting := *known.observed
		deleting.deleting = true
		known.observed = &deleting
		c.put(known)
	}
}

// dropKind forgets the children of an API that is no longer served.
func (c *childCache) dropKind(kind schema.GroupKind) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range c.byID {
		if id.kind == kind {
			c.remove(id)
		}
	}
}

// OnAdd implements cache.ResourceEventHandler.
func (c *childCache) OnAdd(item any, _ bool) {
	live, _ := item.(*observed)
	c.mu.Lock()
	defer c.mu.Unlock()
	known, ok := c.byID[live.ref.objectID]
	if ok && newer(known.ResourceVersion, live.ResourceVersion) {
		return
	}
	c.put(cachedChild{observed: live})
	if ok && !known.gone && known.UID == live.UID && known.traits == live.traits {
		return
	}
	c.wake(live.owner)
	if ok && known.owner != live.owner {
		c.wake(known.owner)
	}
}

// OnUpdate implements cache.ResourceEventHandler.
func (c *childCache) OnUpdate(_, item any) {
	c.OnAdd(item, false)
}

// OnDelete implements cache.ResourceEventHandler. An object that loses its label arrives here too.
func (c *childCache) OnDelete(item any) {
	last, _ := kube.Unwrap(item).(*observed)
	_, missed := item.(cache.DeletedFinalStateUnknown)
	c.mu.Lock()
	defer c.mu.Unlock()
	known, ok := c.byID[last.ref.objectID]
	// A deletion that the watch missed has no version of its own.
	if ok && newer(known.ResourceVersion, last.ResourceVersion) && (!missed || known.UID != last.UID) {
		return
	}
	if c.wake(last.owner) {
		c.put(cachedChild{observed: last, gone: true})
	} else {
		c.remove(last.ref.objectID)
	}
}

func (c *childCache) put(child cachedChild) {
	id := child.ref.objectID
	if known, ok := c.byID[id]; !ok || known.owner != child.owner {
		c.remove(id)
		c.byOwner[child.owner] = append(c.byOwner[child.owner], id)
	}
	c.byID[id] = child
}

func (c *childCache) remove(id objectID) {
	known, ok := c.byID[id]
	if !ok {
		return
	}
	delete(c.byID, id)
	c.byOwner[known.owner] = slices.DeleteFunc(c.byOwner[known.owner], func(other objectID) bool { return other == id })
	if len(c.byOwner[known.owner]) == 0 {
		delete(c.byOwner, known.owner)
	}
}
