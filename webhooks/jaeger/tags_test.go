package jaeger_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/specfields/fieldtest"
	"github.com/usher-operator/usher/webhooks"
	"github.com/usher-operator/usher/webhooks/jaeger"
)

func TestEveryValidateTagIsEnforced(t *testing.T) {
	// Between them, these specs use every block.
	specs := [][]string{
		on(cassandra, `{agent: {strategy: DaemonSet}, serviceMonitor: {enabled: true}}`),
		on(search, aliases, kafka),
		on(`{strategy: production, storage: {type: elasticsearch}}`),
	}
	rules := jaeger.NewRules()
	rules.Provision = jaeger.ProvisionYes
	fieldtest.ExpectTagsEnforced(t, func(edit func(*jaegerv1.JaegerSpec)) field.ErrorList {
		var report webhooks.Report
		for _, parts := range specs {
			var obj jaegerv1.Jaeger
			NewWithT(t).Expect(json.Unmarshal(manifest(t, parts...), &obj)).To(Succeed())
			edit(&obj.Spec)
			rules.Admit(&obj, openShift, &report)
		}
		return report.Errors
	})
}

func TestARangeCountsOnlyInABlockThatIsUsed(t *testing.T) {
	for name, parts := range map[string][]string{
		"components of another strategy": on(`{query: {replicas: -1}, ingester: {replicas: -1}, collector: {terminationGracePeriodSeconds: -1}}`),
		"an autoscaler that is off":      on(search, `{collector: {autoscale: false, minReplicas: 0, maxReplicas: -1}}`),
		"a job that is off":              on(search, `{storage: {esIndexCleaner: {enabled: false, backoffLimit: -1}}}`),
		"a cluster that is not made":     on(search, `{storage: {elasticsearch: {nodeCount: -1}}}`),
		"a job's probe":                  on(search, `{storage: {esIndexCleaner: {livenessProbe: {periodSeconds: -1}}}}`),
	} {
		NewWithT(t).Expect(review(t, kubernetes, parts...).Errors).To(BeEmpty(), name)
	}
}

func TestAnUpdateMayKeepAValueOutOfRangeButNotChangeItToAnother(t *testing.T) {
	g, stored := NewWithT(t), manifest(t, search, `{query: {replicas: -1}}`)
	update := func(part string) (webhooks.Verdict, error) {
		return jaeger.NewRules().Admission().Review(webhooks.Request{Object: manifest(t, search, part), Old: stored})
	}
	g.Expect(update(`{query: {replicas: -1}, collector: {replicas: 2}}`)).To(HaveField("Errors", BeEmpty()))
	g.Expect(update(`{query: {replicas: -2}}`)).To(HaveField("Errors", HaveExactElements(HaveField("Field", "spec.query.replicas"))))
}
