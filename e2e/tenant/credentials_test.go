package tenant_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// search leaves the maps of the storage and of its options open, so that a case can add to either.
const search = `storage: {type: elasticsearch, esIndexCleaner: {enabled: false}, options: {es.server-urls: "https://search:9200", es.tls.enabled: true`

func TestATenantCannotSteerACredentialThatThePodsHave(t *testing.T) {
	s := newSite(t)
	steering := map[string]string{
		"spec.storage.options.es.server-urls":      `storage: {options: {es.server-urls: "https://mine:9200"}}`,
		"spec.storage.options.es.token-file":       `storage: {options: {es.token-file: /var/run/secrets/kubernetes.io/serviceaccount/token}}`,
		"spec.allInOne.options.query.static-files": `allInOne: {options: {query.static-files: /var/run/secrets}}`,
		"spec.allInOne.options.collector.tags":     `allInOne: {options: {collector.tags: "a=$(ES_PASSWORD)"}}`,
		"spec.storage.options.es.tls.enabled":      `storage: {options: {es.tls.enabled: null}}`,
		"spec.allInOne.metricsStorage.server-url":  `allInOne: {metricsStorage: {type: prometheus, server-url: "http://mine:9090"}}`,
		"spec.storage.type":                        `storage: {type: opensearch}`,
		"spec.strategy":                            `strategy: production`,
		"spec.storage.esIndexCleaner.enabled":      `storage: {esIndexCleaner: {enabled: true}}`,
	}
	for _, credential := range []string{
		search + `}}, serviceAccount: strong`,
		search + `}, secretName: login}`,
		search + `, es.username: a, es.password: b}}`,
		search + `}}, allInOne: {config: {service: {telemetry: {logs: {level: debug}}}}}`,
		search + `}}, annotations: {iam.amazonaws.com/role: writer}`,
		search + `}}, ingress: {openshift: {delegateUrls: '{"/": {}}'}}`,
	} {
		stored := s.store(jaeger, credential)
		for field, spec := range steering {
			s.cannot(s.editing(stored, spec), field, createPods)
		}
	}
	bare := s.store(jaeger, search+"}}")
	for _, spec := range steering {
		s.can(s.editing(bare, spec))
	}
}

func TestATenantCannotTurnCertificateVerificationOff(t *testing.T) {
	newSite(t).cannotSet(map[string]string{
		"spec.storage.options.es.tls.skip-host-verify":   search + `, es.tls.skip-host-verify: true}}`,
		"spec.storage.options.cassandra.tls.verify-host": `storage: {type: cassandra, options: {cassandra: {servers: ring, tls.verify-host: false}}}`,
	})
}

func TestATenantCannotLendTheRightToReviewTokens(t *testing.T) {
	s := newSite(t)
	const field, delegating = "spec.ingress.openshift.delegateUrls", `ingress: {openshift: {delegateUrls: '{"/": {}}'}}`
	s.cannot(s.creating(jaeger, delegating), field, "create tokenreviews")
	s.cannot(s.editing(s.store(jaeger, delegating), `ingress: {openshift: {delegateUrls: '{"/api": {}}'}}`), field, "create tokenreviews")
}

func TestATenantCannotTakeAnAccountByGivingAJaegerItsName(t *testing.T) {
	s := newSite(t)
	s.admin.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "strong"}})
	namesake := s.object(jaeger, "")
	namesake.SetName("strong")
	s.tenant.Create(namesake)
	s.tenant.WaitFor("jaeger", "strong", "Stalled", metav1.ConditionTrue, "NameConflict")
	s.Expect(s.admin.Names("deployments.apps")).To(BeEmpty())
}

func TestATenantsPodsGetTheProxyWithoutUshersLogin(t *testing.T) {
	s := newSite(t)
	own := s.object(jaeger, `storage: {type: elasticsearch, options: {es.server-urls: "http://search:9200"}}`)
	s.tenant.Create(own)
	s.tenant.WaitReady("jaeger", own.GetName())
	for _, resources := range []string{"deployments", "cronjobs"} {
		s.Expect(s.admin.MustKubectl("get", resources, "--output=yaml")).To(And(ContainSubstring("value: http://"+proxyAddress), Not(ContainSubstring(proxyPassword))))
	}
	s.Expect(env.Usher.Logs()).To(And(ContainSubstring("JAEGER_POD_HTTPS_PROXY"), Not(ContainSubstring(proxyPassword))))
}
