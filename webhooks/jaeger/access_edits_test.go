package jaeger_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/webhooks"
	"github.com/usher-operator/usher/webhooks/jaeger"
)

// reviewedPaths lists the fields for which a merge patch of a stored spec needs an access review.
func reviewedPaths(t *testing.T, stored []string, patch string) []string {
	t.Helper()
	verdict, err := jaeger.NewRules().Admission().Review(webhooks.Request{
		Old: manifest(t, stored...), Object: manifest(t, append(stored, patch)...), Platform: kubernetes, Phase: webhooks.Validating,
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	var paths []string
	for _, access := range verdict.Access {
		paths = append(paths, access.Path.String())
	}
	return paths
}

func TestEveryKindOfCredentialGuardsEveryKindOfSteering(t *testing.T) {
	const base = `{storage: {esIndexCleaner: {enabled: false}, options: {es.tls.enabled: true}}}`
	steering := map[string]string{
		"spec.storage.options.es.token-file":      `{storage: {options: {es: {token-file: /var/run/secrets/kubernetes.io/serviceaccount/token}}}}`,
		"spec.query.options.es.server-urls":       `{query: {options: {es.server-urls: "http://mine:9200"}}}`,
		"spec.allInOne.options.es.server-urls":    `{allInOne: {options: {es.server-urls: "http://mine:9200"}}}`,
		"spec.storage.options.cassandra.port":     `{storage: {options: {cassandra.port: 80}}}`,
		"spec.storage.options.es-archive.enabled": `{storage: {options: {es-archive.enabled: true}}}`,
		"spec.storage.options.es.use-aliases":     `{storage: {options: {es.use-aliases: true}}}`,
		"spec.storage.options.es.tls.enabled":     `{storage: {options: {es.tls.enabled: null}}}`,
		"spec.query.options.query.static-files":   `{query: {options: {query.static-files: /var/run/secrets}}}`,
		"spec.storage.type":                       `{storage: {type: opensearch}}`,
		"spec.strategy":                           `{strategy: allInOne}`,
		"spec.storage.esIndexCleaner.enabled":     `{storage: {esIndexCleaner: {enabled: null}}}`,
		"spec.storage.dependencies.enabled":       `{storage: {dependencies: {enabled: true}}}`,
	}
	const tuning = `{collector: {maxReplicas: 3, options: {log-level: debug}}, labels: {team: shop},
		storage: {options: {es.num-shards: 2}, dependencies: {enabled: false}}}`
	for name, credential := range map[string]string{
		"a Secret":                      `{storage: {secretName: login}}`,
		"an account":                    `{serviceAccount: strong}`,
		"a Job's account":               `{storage: {esRollover: {serviceAccount: strong}}}`,
		"the OAuth proxy's account":     `{ingress: {openshift: {delegateUrls: '{"/": {}}'}}}`,
		"a flag of the OAuth proxy":     `{ingress: {options: {client-secret: hunter2}}}`,
		"a password":                    `{storage: {options: {es: {password: hunter2}}}}`,
		"another backend's password":    `{storage: {options: {cassandra.password: hunter2}}}`,
		"a login in an option's URL":    `{storage: {options: {es-archive.server-urls: "https://a:hunter2@archive:9200"}}}`,
		"a login in a field's URL":      `{query: {metricsStorage: {type: prometheus, server-url: "https://a:hunter2@metrics"}}}`,
		"raw config":                    `{collector: {config: {exporters: {}}}}`,
		"a cloud identity":              `{annotations: {iam.amazonaws.com/role: writer}}`,
		"a cloud identity in a label":   `{query: {labels: {azure.workload.identity/use: "true"}}}`,
		"another cluster's certificate": `{storage: {elasticsearch: {doNotProvision: true}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			for path, patch := range steering {
				g.Expect(reviewedPaths(t, on(search, base, credential), patch)).To(ConsistOf(path))
			}
			g.Expect(reviewedPaths(t, on(search, base, credential), tuning)).To(BeEmpty())
		})
	}
	for path, patch := range steering {
		NewWithT(t).Expect(reviewedPaths(t, on(search, base), patch)).To(BeEmpty(), "%s without a credential", path)
	}
}

func TestAnEditIsReviewedForWhatItChanges(t *testing.T) {
	const (
		account  = `{serviceAccount: strong}`
		appArmor = "container.apparmor.security.beta.kubernetes.io/jaeger"
		confined = `{annotations: {` + appArmor + `: localhost/strict}}`
		meshed   = `{annotations: {linkerd.io/inject: enabled}}`
		skipping = `{storage: {options: {es.tls.skip-host-verify: true}}}`
	)
	for name, tc := range map[string]struct {
		stored []string
		patch  string
		paths  []string
	}{
		"a word in another spelling": {on(search, account), `{strategy: Production, storage: {type: Elasticsearch}}`, nil},
		"an option that is nested":   {on(search, account), `{storage: {options: {es.server-urls: null, es: {server-urls: "http://search:9200"}}}}`, nil},
		"an option's older name":     {on(search, account), `{storage: {options: {es.tls: false}}}`, on("spec.storage.options.es.tls")},
		"a new server with a new password": {
			on(search, `{storage: {options: {es.password: old}}}`), `{storage: {options: {es.password: new, es.server-urls: "http://next:9200"}}}`, nil,
		},
		"a new server as the account goes": {
			on(search, account), `{serviceAccount: null, storage: {options: {es.server-urls: "http://next:9200"}}}`, on("spec.serviceAccount", "spec.storage.options.es.server-urls"),
		},

		"verification off":               {on(search), skipping, on("spec.storage.options.es.tls.skip-host-verify")},
		"verification off by a variable": {on(search), `{query: {options: {es.tls.skip-host-verify: $(A)}}}`, on("spec.query.options.es.tls.skip-host-verify")},
		"verification off by an inverse": {on(cassandra), `{storage: {options: {cassandra.tls.verify-host: "False"}}}`, on("spec.storage.options.cassandra.tls.verify-host")},
		"verification on again":          {on(search, skipping), `{storage: {options: {es.tls.skip-host-verify: false}}}`, nil},
		"verification left off":          {on(search, skipping), `{storage: {options: {es.tls.skip-host-verify: "True"}}}`, nil},

		"harmless annotations":          {on(quiet), `{annotations: {prometheus.io/scrape: "false", sidecar.istio.io/inject: "false", ` + appArmor + `: runtime/default}}`, nil},
		"a harmless key beside another": {on(confined), `{annotations: {team: shop}}`, nil},
		"a removed profile":             {on(confined), `{annotations: null}`, on("spec.annotations[" + appArmor + "]")},
		"an overridden profile":         {on(confined), `{allInOne: {annotations: {` + appArmor + `: runtime/default}}}`, on("spec.allInOne.annotations[" + appArmor + "]")},
		"injection on":                  {on(quiet), meshed, on("spec.annotations[linkerd.io/inject]")},
		"injection off":                 {on(meshed), `{allInOne: {annotations: {linkerd.io/inject: disabled}}}`, nil},
		"injection uncovered": {
			on(meshed, `{allInOne: {annotations: {linkerd.io/inject: disabled}}}`), `{allInOne: {annotations: null}}`, on("spec.allInOne.annotations[linkerd.io/inject]"),
		},
		"an empty context over the top-level one": {on(`{securityContext: {runAsUser: 5}}`), `{allInOne: {securityContext: {}}}`, on("spec.allInOne.securityContext")},
		"a login for everyone":                    {on(account), `{ingress: {openshift: {sar: ""}}}`, on("spec.ingress.openshift.sar")},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(reviewedPaths(t, tc.stored, tc.patch)).To(ConsistOf(tc.paths))
		})
	}
}
