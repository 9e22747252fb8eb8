package options_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/options"
)

func TestAFieldOfTheSpecAmongTheOptionsIsToldWhereItBelongs(t *testing.T) {
	shape := options.Shape{Strategy: jaegerv1.StrategyProduction, Storage: jaegerv1.StorageElasticsearch}
	for _, tc := range []struct {
		place        options.Place
		name, advice string
	}{
		{options.InStorage, "esIndexCleaner.enabled", "move it to spec.storage.esIndexCleaner.enabled"},
		{options.InStorage, "esIndexCleaner.numberOfDays", "move it to spec.storage.esIndexCleaner.numberOfDays"},
		{options.InStorage, "secretName", "move it to spec.storage.secretName"},
		{options.InStorage, "es.secretName", "move it to spec.storage.secretName"},
		{options.InStorage, "dependencies.enabled", "move it to spec.storage.dependencies.enabled"},
		{options.InStorage, "numberOfDays", "move it to spec.storage.esIndexCleaner.numberOfDays"},
		{options.InStorage, "ingress.enabled", "move it to spec.ingress.enabled"},
		{options.InCollector, "secretName", "move it to spec.storage.secretName"},
		{options.InCollector, "replicas", "move it to spec.collector.replicas"},
		{options.InQuery, "resources.limits.memory", "move it to spec.query.resources"},

		{options.InStorage, "version", `did you mean "es.version"?`},
		{options.InStorage, "elasticsearch.server-urls", `did you mean "es.server-urls"?`},
		{options.InQuery, "query.base-pth", `did you mean "query.base-path"?`},
		{options.InStorage, "something.enabled", "remove it, or put Jaeger v2 settings in the component's config field"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			uses := shape.Read(tc.place, fmt.Appendf(nil, `{%q: "x"}`, tc.name)).Uses
			NewWithT(t).Expect(uses).To(ConsistOf(And(HaveField("Fate", options.Refused), HaveField("Reason", HaveSuffix(tc.advice)))))
		})
	}
}
