package otel_test

import (
	"reflect"
	"testing"

	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/randfill"

	"github.com/usher-operator/usher/internal/otel"
)

func TestATreeIsEditedByDottedPaths(t *testing.T) {
	for name, tc := range map[string]struct {
		edit func(otel.Tree)
		want string
	}{
		"Set makes the way":               {func(t otel.Tree) { t.Set("a.x.y", 2) }, `{a: {b: {c: 1}, x: {"y": 2}}, "off": false}`},
		"Set replaces a value in the way": {func(t otel.Tree) { t.Set("a.b.c.d", 2) }, `{a: {b: {c: {d: 2}}}, "off": false}`},
		"a default yields even to false":  {func(t otel.Tree) { t.SetDefault("off", true) }, `{a: {b: {c: 1}}, "off": false}`},
		"a default fills a gap":           {func(t otel.Tree) { t.SetDefault("a.d", 2) }, `{a: {b: {c: 1}, d: 2}, "off": false}`},
		"Remove leaves no empty trees":    {func(t otel.Tree) { t.Remove("a.b.c") }, `{"off": false}`},
		"removing nothing is harmless":    {func(t otel.Tree) { t.Remove("a.x.y"); t.Remove("off.x") }, `{a: {b: {c: 1}}, "off": false}`},
	} {
		t.Run(name, func(t *testing.T) {
			tree := otel.Tree{"a": otel.Tree{"b": otel.Tree{"c": 1}}, "off": false}
			tc.edit(tree)
			NewWithT(t).Expect(yaml.Marshal(tree)).To(MatchYAML(tc.want))
		})
	}
}

func TestAStructMeansTheSameOnceItIsATree(t *testing.T) {
	// Half of all values are left empty, so that omitempty is tried both ways.
	filler := randfill.NewWithSeed(1).NilChance(0.5).NumElements(0, 2).Funcs(
		func(text *string, c randfill.Continue) { *text = []string{"", "a"}[c.Intn(2)] },
		func(text *otel.Text, c randfill.Continue) { *text = []otel.Text{"", "$a"}[c.Intn(2)] },
	)
	for _, example := range []any{
		otel.Prometheus{}, otel.FileLog{}, otel.Journald{}, otel.HostMetrics{}, otel.OTLPReceiver{}, otel.KubernetesAttributes{},
		otel.MemoryLimiter{}, otel.Batch{}, otel.Attributes{}, otel.OTLPGRPC{}, otel.OTLPHTTP{}, otel.RemoteWrite{}, otel.Telemetry{},
	} {
		t.Run(reflect.TypeOf(example).Name(), func(t *testing.T) {
			g := NewWithT(t)
			for range 50 {
				settings := reflect.New(reflect.TypeOf(example)).Interface()
				filler.Fill(settings)
				want, err := yaml.Marshal(settings)
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(yaml.Marshal(otel.TreeOf(settings))).To(MatchYAML(want))
			}
		})
	}
}
