package config_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/controllers/rendertest"
	"github.com/usher-operator/usher/internal/jaeger/config"
	"github.com/usher-operator/usher/internal/jaeger/options"
	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

// A test builds its spec by merging some of these parts.
const (
	search    = jaegertest.Search
	aliases   = jaegertest.Aliases
	cassandra = jaegertest.Cassandra
	kafka     = jaegertest.Kafka
	agent     = jaegertest.Agent
	adaptive  = jaegertest.Adaptive
	login     = jaegertest.Login
	files     = jaegertest.Files
)

const (
	allInOne  = options.InAllInOne
	collector = options.InCollector
	query     = options.InQuery
	ingester  = options.InIngester
)

type parts = []string

// cases say what the configuration of one process should hold at a dotted path, as YAML.
type cases = map[string]struct {
	spec       parts
	process    options.Place
	path, want string
}

func check(t *testing.T, all cases) {
	t.Helper()
	for name, tc := range all {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			var content map[string]any
			g.Expect(yaml.Unmarshal([]byte(write(t, tc.process, tc.spec).Text), &content)).To(Succeed())
			g.Expect(json.Marshal(rendertest.At(content, tc.path))).To(MatchYAML(tc.want))
		})
	}
}

func write(t *testing.T, place options.Place, spec parts) config.File {
	t.Helper()
	_, admitted := jaegertest.Admit(t, jaegertest.Kubernetes, spec...)
	for i, process := range admitted.Processes {
		if process.Place == place {
			file, err := config.Write(&admitted, &admitted.Processes[i])
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			return file
		}
	}
	t.Fatalf("the Jaeger has no process %s", place)
	return config.File{}
}
