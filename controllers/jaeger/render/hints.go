package render

import (
	"fmt"

	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/internal/jaeger/settings"
)

// hint names what a process that is not ready may be waiting for.
func (r *renderer) hint(process *settings.Process) string {
	for _, need := range r.Needs(process) {
		if need.Mounted && !need.Optional && r.facts.Missing[need.Name] {
			return fmt.Sprintf("its pods mount Secret %q, which does not exist", need.Name)
		}
	}
	if storage := r.storageAddress(); storage != "" && r.Stores(process) {
		return "if its pods restart, check that they can reach " + storage
	}
	return ""
}

// storageAddress names the storage and its address for a message. It is empty unless the storage is one that Jaeger
// cannot start without.
func (r *renderer) storageAddress() string {
	option := map[options.Family]string{options.Elasticsearch: "es.server-urls", options.Cassandra: "cassandra.servers"}[r.Backend()]
	if option == "" {
		return ""
	}
	if address := r.Writer().Options[option]; !address.Sensitive {
		return fmt.Sprintf("%s at %s", r.Storage, address.Text)
	}
	return fmt.Sprintf("%s at the address in %s", r.Storage, option)
}
