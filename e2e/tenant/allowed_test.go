package tenant_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestATenantRunsTheDefaultPodsOnTheirOwnStorage(t *testing.T) {
	s := newSite(t)
	own := s.object(jaeger, `ingress: {hosts: [traces.example.com]}, query: {serviceType: NodePort},
		storage: {type: elasticsearch, options: {es: {server-urls: "http://search:9200", username: a, password: first}}}`)
	s.tenant.Create(own)
	s.tenant.WaitReady("jaeger", own.GetName())
	s.can(s.editing(own, `strategy: production, storage: {type: opensearch, options: {es: {server-urls: "http://next:9200", password: second}}}`))

	editor := s.object(apicurito, "size: 1")
	s.tenant.Create(editor)
	s.tenant.WaitReady("apicurito", editor.GetName())
}

const equipped = `serviceAccount: strong, priorityClassName: high, tolerations: [{operator: Exists}], annotations: {vault.hashicorp.com/role: traces},
	strategy: production, collector: {image: "example.com/jaeger:2.12.0"},
	storage: {type: elasticsearch, secretName: login, options: {es.server-urls: "https://search:9200", es.tls.skip-host-verify: true}}`

func TestATenantTunesOrDeletesWhatAnAdministratorEquipped(t *testing.T) {
	s := newSite(t)
	stored := s.store(jaeger, equipped)
	s.can(s.editing(stored, `collector: {maxReplicas: 3, resources: {limits: {memory: 1Gi}}, options: {log-level: debug}}`))
	s.can(s.editing(stored, `storage: {options: {es.num-shards: 2, es.index-prefix: shop}, esIndexCleaner: {numberOfDays: 3}, dependencies: {enabled: false}}`))
	s.can(s.editing(stored, `strategy: Production, sampling: {options: {default_strategy: {type: probabilistic, param: 0.5}}}`))
	s.tenant.Delete("jaeger", stored.GetName())
	s.admin.WaitGone("jaeger", stored.GetName())
}

func TestATenantSetsHarmlessLabelsAndAnnotations(t *testing.T) {
	s := newSite(t)
	const harmless = `labels: {team: shop}, annotations: {prometheus.io/scrape: "false", sidecar.istio.io/inject: "false", linkerd.io/inject: disabled}`
	s.can(s.editing(s.store(jaeger, equipped), harmless))

	own := s.object(jaeger, harmless)
	s.tenant.Create(own)
	s.Eventually(s.admin.Field).WithArguments("deployment", own.GetName(), ".spec.template.metadata.labels.team").Should(Equal("shop"))
}
