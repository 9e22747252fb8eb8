package engine

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	commonv1 "github.com/usher-operator/usher/api/common/v1"
)

// Every later release must read these entries as they stand.
func TestStoredInventoryEntriesKeepTheirMeaning(t *testing.T) {
	g := NewWithT(t)
	const stored = `[
		{"id": "apps/v1 Deployment tracing orders-collector", "uid": "7d255e21-5604-468d-a795-645bc2921211", "fields": "AAAAAAAAAAAAAAAA"},
		{"id": "rbac.authorization.k8s.io/v1 ClusterRole  a name:with spaces"},
		{"id": "batch/v1 Job tracing init", "uid": "1", "fields": "B", "done": true}
	]`
	var entries []commonv1.InventoryEntry
	g.Expect(json.Unmarshal([]byte(stored), &entries)).To(Succeed())

	inv := readInventory(entries)
	var refs []ref
	for _, entry := range inv.list() {
		refs = append(refs, entry.ref)
	}
	g.Expect(refs).To(Equal([]ref{
		newRef(deploymentKind.WithVersion("v1"), "tracing", "orders-collector"),
		newRef(clusterRoleKind.WithVersion("v1"), "", "a name:with spaces"),
		newRef(jobKind.WithVersion("v1"), "tracing", "init"),
	}))
	g.Expect(json.Marshal(inv.stored())).To(MatchJSON(stored))

	typical, err := json.Marshal(entries[0])
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(len(typical)).To(BeNumerically("<=", 150))
}
