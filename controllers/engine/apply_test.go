package engine

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime/schema"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
)

func TestWhatHappensToAChildThatExists(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*applier, *desired)
		want   action
	}{
		"nothing changed":                     {func(*applier, *desired) {}, skip},
		"it is rendered differently":          {func(_ *applier, c *desired) { c.hash = "new" }, update},
		"someone changed one of its fields":   {func(_ *applier, c *desired) { c.live.fields = "fewer" }, update},
		"someone removed the ownership label": {func(_ *applier, c *desired) { c.live.owner = ownerID{} }, update},
		"it was restored from a backup":       {func(_ *applier, c *desired) { c.live.UID = "restored" }, update},
		"the status was lost":                 {func(a *applier, _ *desired) { a.owner.inventory = readInventory(nil) }, update},
		"a reconcile was asked for":           {func(a *applier, _ *desired) { a.owner.forced = true }, update},
		"it is being deleted":                 {func(_ *applier, c *desired) { c.live.deleting, c.hash = true, "new" }, waitUntilGone},
		"it is ignored":                       {func(a *applier, c *desired) { c.live.ignored, c.hash, a.owner.forced = true, "new", true }, skip},
		"it is created only once":             {func(_ *applier, c *desired) { c.CreateOnce, c.hash = true, "new" }, alignLifetime},
		"it is a one-off Job":                 {func(_ *applier, c *desired) { c.RunOnce = true }, tendOneOffJob},
		"a stranger will do for one that is created once": {func(_ *applier, c *desired) {
			makeStranger(c)
			c.CreateOnce = true
		}, leaveToStranger},
		"a stranger is ignored, and the policy respects that": {func(a *applier, c *desired) {
			makeStranger(c)
			c.live.ignored, a.policy.SkipIgnoredStrangers = true, true
		}, leaveToStranger},
		"the predecessor made it": {func(a *applier, c *desired) {
			a.owner.inventory, c.live.hash = readInventory(nil), ""
		}, startTakeover},
		"the predecessor has had it back": {func(_ *applier, c *desired) { c.live.updaters = []string{predecessorManager} }, startTakeover},
		"the predecessor's children are listed": {func(a *applier, c *desired) {
			c.live.updaters, a.takeover.listed = []string{predecessorManager}, map[objectID]*observed{}
		}, update},
		"the kind has no predecessor": {func(a *applier, c *desired) {
			a.owner.inventory, c.live.hash, a.takeover = readInventory(nil), "", &takeover{owner: a.owner}
		}, update},
	} {
		t.Run(name, func(t *testing.T) {
			a := newApplier()
			child := appliedChild(a)
			tc.change(a, child)
			NewWithT(t).Expect(a.decide(child)).To(Equal(tc.want))
		})
	}
}

func TestWhichObjectsCountAsChildren(t *testing.T) {
	bare := func(o *observed) { o.owner, o.controllerUID = ownerID{}, "" }
	for name, tc := range map[string]struct {
		change               func(*observed)
		owned, applied, lost bool
	}{
		"one that Usher applied":                {change: func(*observed) {}, owned: true, applied: true},
		"one that only has the owner reference": {change: func(o *observed) { o.owner, o.UID = ownerID{}, "other" }, owned: true},
		"one that only has the annotation":      {change: func(o *observed) { o.owner.kind, o.controllerUID = "", "" }, owned: true},
		"one onto which the label was copied":   {change: func(o *observed) { o.fields = "" }, owned: true},
		"one that names another resource":       {change: func(o *observed) { o.owner = anotherOwner }},

		"a listed one that only has Usher's fields":    {change: bare, lost: true},
		"an unlisted one that only has Usher's fields": {change: func(o *observed) { bare(o); o.UID = "other" }},
		"a listed one that Usher never applied":        {change: func(o *observed) { bare(o); o.fields = "" }},
		"a listed one that someone else controls":      {change: func(o *observed) { bare(o); o.controllerUID = "other" }},
		"a listed one with another owner's annotation": {change: func(o *observed) { bare(o); o.owner.NamespacedName = anotherOwner.NamespacedName }},
		"a listed one with the label of another kind":  {change: func(o *observed) { bare(o); o.owner.kind = "gadget" }},
	} {
		t.Run(name, func(t *testing.T) {
			g, a := NewWithT(t), newApplier()
			live := appliedChild(a).live
			tc.change(live)
			g.Expect(a.owner.owns(live)).To(Equal(tc.owned), "owns")
			g.Expect(a.owner.applied(live)).To(Equal(tc.applied), "applied")
			g.Expect(a.owner.lost(live)).To(Equal(tc.lost), "lost")
		})
	}
}

func TestAnIgnoredStrangerIsANameConflictByDefault(t *testing.T) {
	a := newApplier()
	child := appliedChild(a)
	makeStranger(child)
	child.live.ignored = true
	NewWithT(t).Expect(a.leavesAlone(child)).To(BeFalse())
}

func TestANameConflictNamesTheFix(t *testing.T) {
	g := NewWithT(t)
	stranger := &observed{ref: aChild, traits: traits{owner: anotherOwner}}
	g.Expect(Policy{}.nameConflict(stranger, false)).To(MatchError("ConfigMap ns/a-config already exists and Usher did not make it: delete it, or use another name"))
	g.Expect(Policy{AdoptField: "spec.take"}.nameConflict(stranger, false)).To(MatchError(HaveSuffix("use another name, or set spec.take")))
	g.Expect(Policy{AdoptField: "spec.take"}.nameConflict(stranger, true)).To(MatchError("ConfigMap ns/a-config belongs to widget ns/b: rename one of the two"))
}

func TestWhichFailuresStopApplyingAtOnce(t *testing.T) {
	timeout, conflict := errors.New("timeout"), plan.Stall(commonv1.ReasonNameConflict, "taken")
	for name, tc := range map[string]struct {
		kind schema.GroupKind
		err  error
		want bool
	}{
		"a ConfigMap that was not written": {configMapKind, timeout, true},
		"a Secret that was not written":    {secretKind, timeout, true},
		"a Service that was not written":   {serviceKind, timeout, false},
		"a Service whose name is taken":    {serviceKind, conflict, true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(Policy{}.stopsAt(objectID{kind: tc.kind}, tc.err)).To(Equal(tc.want))
			g.Expect(Policy{BestEffort: true}.stopsAt(objectID{kind: tc.kind}, tc.err)).To(BeFalse())
		})
	}
}

func TestWhenAStageHoldsBackTheLaterOnes(t *testing.T) {
	for name, tc := range map[string]struct{ awaitReady, bestEffort, failed, unready, want bool }{
		"an ordinary stage never does":               {failed: true, unready: true},
		"an awaited stage that is ready":             {awaitReady: true},
		"an awaited stage that is not ready":         {awaitReady: true, unready: true, want: true},
		"an awaited stage that failed":               {awaitReady: true, failed: true, want: true},
		"best effort goes on after a failure":        {awaitReady: true, bestEffort: true, failed: true},
		"best effort still waits for what it stored": {awaitReady: true, bestEffort: true, failed: true, unready: true, want: true},
	} {
		t.Run(name, func(t *testing.T) {
			held := Policy{BestEffort: tc.bestEffort}.holdsBackLaterStages(stage{awaitReady: tc.awaitReady}, tc.failed, tc.unready)
			NewWithT(t).Expect(held).To(Equal(tc.want))
		})
	}
}

func TestWhenAOneOffJobRunsAgain(t *testing.T) {
	for name, tc := range map[string]struct {
		live traits
		want bool
	}{
		"it is running as rendered":              {traits{hash: "hash", task: "task"}, false},
		"its manifest changed while it runs":     {traits{hash: "old", task: "task"}, true},
		"its manifest changed after it finished": {traits{hash: "old", task: "task", health: health{finished: true}}, false},
		"its task changed after it finished":     {traits{hash: "old", task: "old", health: health{finished: true}}, true},
		"it is ignored":                          {traits{hash: "old", task: "old", ignored: true}, false},
	} {
		t.Run(name, func(t *testing.T) {
			job := &desired{hash: "hash", task: "task", live: &observed{traits: tc.live}}
			NewWithT(t).Expect(job.mustRunAgain()).To(Equal(tc.want))
		})
	}
}

func TestAFinishedJobIsRememberedUntilItsTaskChanges(t *testing.T) {
	g, a := NewWithT(t), newApplier()
	job := &desired{Object: plan.Object{RunOnce: true}, ref: newRef(jobKind.WithVersion("v1"), "ns", "init"), task: "task"}
	a.owner.inventory.set(job.ref, commonv1.InventoryEntry{Fields: "task"})
	g.Expect(a.alreadyRan(job)).To(BeFalse())
	a.owner.inventory.set(job.ref, commonv1.InventoryEntry{Fields: "task", Done: true})
	g.Expect(a.alreadyRan(job)).To(BeTrue())
	job.task = "another"
	g.Expect(a.alreadyRan(job)).To(BeFalse())
}

func TestWhatMayBeRecreatedForAnImmutableField(t *testing.T) {
	for name, tc := range map[string]struct {
		kind                      schema.GroupKind
		recreate, protected, want bool
	}{
		"nothing by default":        {kind: deploymentKind},
		"what the plan allows":      {kind: deploymentKind, recreate: true, want: true},
		"a binding always":          {kind: roleBindingKind, want: true},
		"never a protected object":  {kind: volumeClaimKind, recreate: true, protected: true},
		"never a protected binding": {kind: clusterRoleBindingKind, protected: true},
		"never a CRD":               {kind: crdKind, recreate: true},
		"never a Namespace":         {kind: namespaceKind, recreate: true},
	} {
		t.Run(name, func(t *testing.T) {
			child := &desired{Object: plan.Object{Recreate: tc.recreate}, live: &observed{traits: traits{protected: tc.protected}}}
			child.ref.kind = tc.kind
			NewWithT(t).Expect(child.mayRecreate()).To(Equal(tc.want))
		})
	}
}

func TestATakeoverIsResumedWhileAListedChildIsNotApplied(t *testing.T) {
	g, a := NewWithT(t), newApplier()
	appliedChild(a)
	g.Expect(a.takeover.unfinished()).To(BeFalse())
	a.owner.inventory.set(newRef(serviceKind.WithVersion("v1"), "ns", "old"), commonv1.InventoryEntry{UID: "old"})
	g.Expect(a.takeover.unfinished()).To(BeTrue())
	g.Expect((&takeover{owner: a.owner}).unfinished()).To(BeFalse(), "without a predecessor, such an entry is only an intent")
}
