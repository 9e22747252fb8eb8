package engine

import (
	"slices"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// inventory is status.inventory during a reconcile. Entries keep the order in which
// they were first rendered, so that pruning can go through them backwards.
type inventory struct {
	order   []objectID
	entries map[objectID]inventoryEntry
}

type inventoryEntry struct {
	commonv1.InventoryEntry
	ref ref
}

// readInventory drops entries that cannot be parsed, since nothing could be done with them.
func readInventory(stored []commonv1.InventoryEntry) *inventory {
	inv := &inventory{entries: make(map[objectID]inventoryEntry, len(stored))}
	for _, entry := range stored {
		if kind, key, err := entry.Object(); err == nil {
			inv.set(newRef(kind, key.Namespace, key.Name), entry)
		}
	}
	return inv
}

// get returns the zero entry for an object that is not listed.
func (inv *inventory) get(id objectID) inventoryEntry {
	return inv.entries[id]
}

func (inv *inventory) has(id objectID) bool {
	_, ok := inv.entries[id]
	return ok
}

func (inv *inventory) set(ref ref, entry commonv1.InventoryEntry) {
	if !inv.has(ref.objectID) {
		inv.order = append(inv.order, ref.objectID)
	}
	entry.ID = commonv1.InventoryID(ref.gvk(), ref.NamespacedName)
	inv.entries[ref.objectID] = inventoryEntry{entry, ref}
}

// remove does not search the order, which would make emptying a large inventory quadratic. list skips removed entries.
func (inv *inventory) remove(id objectID) {
	delete(inv.entries, id)
}

func (inv *inventory) list() []inventoryEntry {
	listed := make(map[objectID]bool, len(inv.entries))
	var entries []inventoryEntry
	for _, id := range inv.order {
		if entry, ok := inv.entries[id]; ok && !listed[id] {
			listed[id] = true
			entries = append(entries, entry)
		}
	}
	return entries
}

func (inv *inventory) any(match func(inventoryEntry) bool) bool {
	return slices.ContainsFunc(inv.list(), match)
}

func (inv *inventory) stored() []commonv1.InventoryEntry {
	var stored []commonv1.InventoryEntry
	for _, entry := range inv.list() {
		stored = append(stored, entry.InventoryEntry)
	}
	return stored
}
