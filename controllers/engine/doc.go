// Package engine is the one reconciler behind all of Usher's kinds. It knows none of them.
//
// The custom resource that is being reconciled is the owner, and the objects that are rendered for it are
// its children. An object that has a child's name but is not the owner's is a stranger.
//
// A reconcile has these steps, and reconciler.go lists them in order:
//
//   - Admit, Gather, Resolve and Render are supplied by the [Kind]. They yield the desired children.
//   - The applier creates and updates the children, stage by stage.
//   - The pruner deletes the children that are no longer rendered, and cleans up after a deleted owner.
//   - The report turns the outcome into conditions and Events.
//
// The steps reach the children through an access, which either watches them or impersonates an account.
// No step waits. When something is not ready the reconcile ends, and an event or a timer starts the next.
package engine
