//go:build linux

package node

import (
	"context"
	"os/exec"
	"testing"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/opensearch"
)

// OpenSearch is a Server whose REST API a test can call.
type OpenSearch struct {
	*Server
	opensearch.Client
}

// OpenSearch starts a server that the namespace's pods reach at http://opensearch:9200. It needs tools.OpenSearch among
// Options.Programs.
func (e *Env) OpenSearch(t testing.TB, ns *harness.Namespace) *OpenSearch {
	t.Helper()
	client := opensearch.ClientFor(IP)
	s := e.newServer(t, ns, "opensearch", "9200", client.Address)
	s.must(opensearch.Install(t.Context(), s.dir, IP))
	s.command = func(ctx context.Context) *exec.Cmd { return opensearch.Command(ctx, s.dir) }
	s.ready = client.Ready
	s.Start()
	return &OpenSearch{Server: s, Client: client}
}
