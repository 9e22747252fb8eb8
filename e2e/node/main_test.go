//go:build node

package node_test

import (
	"testing"

	"github.com/usher-operator/usher/e2e/node"
	"github.com/usher-operator/usher/e2e/tools"
)

const (
	otlpHTTPPort = 4318
	queryPort    = 16686
	restricted   = "pod-security.kubernetes.io/enforce=restricted"
)

var env *node.Env

func TestMain(m *testing.M) {
	node.Main(m, &env, node.Options{Programs: []string{tools.OpenSearch, tools.Java, tools.Cassandra, tools.Kafka}})
}

// jaeger returns the manifest of a Jaeger called "shop". The lines of spec are indented by two spaces.
func jaeger(spec string) string {
	return "apiVersion: jaegertracing.io/v1\nkind: Jaeger\nmetadata: {name: shop}\nspec:\n  ingress: {enabled: false}" + spec + "\n"
}
