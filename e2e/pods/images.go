package pods

import (
	"context"

	"github.com/usher-operator/usher/e2e/tools"
)

// Tool is the Program for one of package tools.
func Tool(name string) Program {
	return func(ctx context.Context) (string, error) { return tools.Path(ctx, name) }
}

// Binary is the Program at a path.
func Binary(path string) Program {
	return func(context.Context) (string, error) { return path, nil }
}

// DefaultImages maps the images that Usher deploys to the programs in them, where these can be built.
func DefaultImages() map[string]Program {
	return map[string]Program{
		"jaeger":                          Tool(tools.Jaeger),
		"jaeger-es-rollover":              Tool(tools.ESRollover),
		"jaeger-es-index-cleaner":         Tool(tools.ESIndexCleaner),
		"opentelemetry-collector-contrib": Tool(tools.OTelCollector),
		"origin-oauth-proxy":              Binary(""),
	}
}
