package options_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
)

var (
	allInOne  = options.Shape{Strategy: jaegerv1.StrategyAllInOne, Storage: jaegerv1.StorageElasticsearch}
	streaming = options.Shape{Strategy: jaegerv1.StrategyStreaming, Storage: jaegerv1.StorageCassandra, DaemonSet: true}
)

func TestValuesAreRespelledWithoutChangingShapeOrType(t *testing.T) {
	reading := allInOne.Read(options.InStorage, []byte(`{"es":{"max-span-age":"3d","num-shards":"3","bulk.size":1000000,"sniffer":"True","timeout":"90s"},"es.server-urls":"http://a:1, http://b:2"}`))
	NewWithT(t).Expect(reading.Normalized).To(MatchJSON(`{"es":{"max-span-age":"72h","num-shards":"3","bulk.size":1000000,"sniffer":"true","timeout":"90s"},"es.server-urls":"http://a:1,http://b:2"}`))
}

func TestEmptyValuesMeanNotSetExceptForTheDateSeparator(t *testing.T) {
	set := allInOne.Read(options.InStorage, []byte(`{"es":{"index-prefix":"","timeout":null,"tls":{},"index-date-separator":""}}`)).Set
	NewWithT(t).Expect(set).To(And(HaveLen(1), HaveKey("es.index-date-separator")))
}

func TestSuggestionsFindTheOptionThatWasMeant(t *testing.T) {
	for written, meant := range map[string]string{
		"es.index-prefx":            "es.index-prefix",
		"server-urls":               "es.server-urls",
		"elasticsearch.server-urls": "es.server-urls",
		"opensearch.num-shards":     "es.num-shards",
		"ES_PASSWORD":               "es.password",
		"--es.username":             "es.username",
		"es.serverUrls":             "es.server-urls",
		"base-path":                 `query.base-path" in spec.allInOne.options`,
	} {
		uses := allInOne.Read(options.InStorage, fmt.Appendf(nil, `{%q: "x"}`, written)).Uses
		NewWithT(t).Expect(uses).To(ConsistOf(And(HaveField("Fate", options.Refused), HaveField("Reason", ContainSubstring(`did you mean "`+meant)))), written)
	}
}

func TestBlocksPastTheLimitsAreRefused(t *testing.T) {
	g := NewWithT(t)
	keys := func(count int) []byte {
		pairs := make([]string, count)
		for i := range pairs {
			pairs[i] = fmt.Sprintf(`"k%d":1`, i)
		}
		return []byte("{" + strings.Join(pairs, ",") + "}")
	}
	levels := func(count int) []byte {
		return []byte(strings.Repeat(`{"a":`, count) + "1" + strings.Repeat("}", count))
	}
	g.Expect(options.Decode(keys(options.MaxKeys))).To(HaveLen(options.MaxKeys))
	g.Expect(options.Decode(levels(options.MaxDepth))).To(HaveLen(1))
	g.Expect(options.Decode(keys(options.MaxKeys + 1))).Error().To(MatchError(ContainSubstring("2000 keys")))
	g.Expect(options.Decode(levels(options.MaxDepth + 1))).Error().To(MatchError(ContainSubstring("32 levels")))
}

func TestListGivesEachOptionItsFate(t *testing.T) {
	spec := &jaegerv1.JaegerSpec{Strategy: "Production"}
	spec.Storage.Type, spec.Storage.Options.Raw = "opensearch", []byte(`{"es":{"index-prefix":"shop"},"es-archive.use-aliases":true}`)
	spec.Ingester.Options.Raw = []byte(`{"log-level":"info"}`)
	NewWithT(t).Expect(options.List(spec)).To(HaveExactElements(
		And(HaveField("Name", "es-archive.use-aliases"), HaveField("Fate", options.Refused)),
		And(HaveField("Field", "spec.storage.options.es.index-prefix"), HaveField("Target", "extensions.jaeger_storage.backends.primary.opensearch.indices.index_prefix")),
		And(HaveField("Name", "log-level"), HaveField("Fate", options.Ignored)),
	))
}

func TestVariablesExpandAsInAnArgumentButOtherDollarsStay(t *testing.T) {
	env := options.Environment{Variables: map[string]options.Variable{"A": {Value: "x$$y"}, "S": {Value: "s", Sensitive: true}, "IP": {Unknown: true}}}
	for text, want := range map[string]options.Variable{
		"$(A)-$(A)":   {Value: "x$$y-x$$y"},
		"$$(A)":       {Value: "$(A)"},
		"$(B) $( pw$": {Value: "$(B) $( pw$"},
		"a$$b${c}":    {Value: "a$$b${c}"},
		"u:$(S)":      {Value: "u:s", Sensitive: true},
		"$1 $(IP)":    {Value: "$$1 $(IP)", Unknown: true},
	} {
		NewWithT(t).Expect(env.Expand(text)).To(Equal(want), text)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `null`, `{"es":{"server-urls":"http://a:1, https://u:p@b","max-span-age":"1w2d","tls":true}}`,
		`{"es.password":"$(A)$$($","es":{"password":1e400}}`, `{"query.additional-headers":["A: b","c"],"collector.tags":"a=${B:c},="}`,
		`{"kafka":{"producer":{"brokers":"[::1]:1,","protocol-version":"0.10"}},"":{"":[{}]}}`, `{"admin-http-port":14269,"log-level":" INFO"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		for _, shape := range []options.Shape{allInOne, streaming} {
			for _, place := range options.Places {
				first := shape.Read(place, raw)
				shape.Resolve(place, first.Set, options.Environment{Open: true})
				if first.Normalized == nil {
					continue
				}
				second := shape.Read(place, first.Normalized)
				if second.Normalized != nil || len(second.Set) != len(first.Set) {
					t.Fatalf("%s reads differently once it is stored as %s", raw, first.Normalized)
				}
			}
		}
	})
}
