package engine

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// These orders of events and answers are races that a real cluster shows too rarely to test there.

func childAt(uid types.UID, resourceVersion, hash string) *observed {
	return &observed{
		ObjectMeta: metav1.ObjectMeta{UID: uid, ResourceVersion: resourceVersion},
		ref:        aChild,
		traits:     traits{owner: anOwner, hash: hash},
	}
}

func countingCache() (*childCache, *int) {
	wakes := 0
	return newChildCache(func(ownerID) bool { wakes++; return true }), &wakes
}

func TestALaggingWatchDoesNotUndoOurWrite(t *testing.T) {
	g := NewWithT(t)
	children, wakes := countingCache()
	children.wrote(childAt("1", "10", "new"))
	children.OnAdd(childAt("1", "9", "old"), false)
	g.Expect(children.get(aChild.objectID).hash).To(Equal("new"))

	children.OnUpdate(nil, childAt("1", "10", "new"))
	g.Expect(*wakes).To(BeZero(), "the echo of our own write needs no reconcile")
	children.OnUpdate(nil, childAt("1", "11", "edited"))
	g.Expect(*wakes).To(Equal(1))
}

func TestASlowAnswerDoesNotReviveADeletedChild(t *testing.T) {
	g := NewWithT(t)
	children, _ := countingCache()
	children.OnAdd(childAt("1", "10", "h"), false)
	children.OnDelete(childAt("1", "11", "h"))
	children.wrote(childAt("1", "10", "h"))
	g.Expect(children.get(aChild.objectID)).To(BeNil())
	g.Expect(children.ownedBy(anOwner)).To(BeEmpty())

	children.sweep(anOwner)
	g.Expect(children.byID).To(BeEmpty())
	g.Expect(children.byOwner).To(BeEmpty())
}

func TestTheDeletionOfAnOldObjectLeavesItsSuccessor(t *testing.T) {
	children, _ := countingCache()
	children.wrote(childAt("2", "12", "h"))
	children.OnDelete(childAt("1", "11", "h"))
	children.OnDelete(cache.DeletedFinalStateUnknown{Obj: childAt("1", "5", "h")})
	NewWithT(t).Expect(children.get(aChild.objectID)).To(HaveField("UID", BeEquivalentTo("2")))
}

func TestADeletionThatTheWatchMissedOutranksOurWrite(t *testing.T) {
	children, _ := countingCache()
	children.wrote(childAt("1", "12", "h"))
	children.OnDelete(cache.DeletedFinalStateUnknown{Obj: childAt("1", "5", "h")})
	NewWithT(t).Expect(children.get(aChild.objectID)).To(BeNil())
}
