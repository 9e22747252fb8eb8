package settings_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/webhooks/jaeger/jaegertest"
)

func TestAPodNeedsTheSourcesOfItsVariablesAndTheSecretsThatItMounts(t *testing.T) {
	secret, configMap := settings.Source{Secret: true, Name: "a"}, settings.Source{Name: "a"}
	for name, tc := range map[string]struct {
		pod  string
		want []settings.Need
	}{
		"a whole Secret":                             {`envFrom: [{secretRef: {name: a}}]`, []settings.Need{{Source: secret}}},
		"an optional ConfigMap":                      {`envFrom: [{configMapRef: {name: a, optional: true}}]`, []settings.Need{{Source: configMap, Optional: true}}},
		"an optional key of a Secret":                {`env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: k, optional: true}}}]`, []settings.Need{{Source: secret, Key: "k", Optional: true}}},
		"a key of a ConfigMap":                       {`env: [{name: A, valueFrom: {configMapKeyRef: {name: a, key: k}}}]`, []settings.Need{{Source: configMap, Key: "k"}}},
		"a mounted Secret":                           {`volumes: [{name: v, secret: {secretName: a}}]`, []settings.Need{{Source: secret, Mounted: true}}},
		"a mounted ConfigMap is left to the kubelet": {`volumes: [{name: v, configMap: {name: a}}]`, nil},
		"other variables need nothing":               {`env: [{name: A, value: a}, {name: B, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(settings.NeedsOf(podOf(t, tc.pod))).To(Equal(tc.want))
		})
	}
}

func TestAProcessAlsoNeedsWhatItsProxyAndItsClusterRead(t *testing.T) {
	const provisioned = `{strategy: production, storage: {type: elasticsearch}}`
	for name, tc := range map[string]struct {
		spec             []string
		collector, query []string
	}{
		"the storage's Secret":                   {[]string{jaegertest.Search, jaegertest.Login}, []string{"login"}, []string{"login"}},
		"a Secret of the proxy":                  {[]string{jaegertest.Search, `{ingress: {envFrom: [{secretRef: {name: proxy}}]}}`}, nil, []string{"proxy"}},
		"a certificate that Usher issues itself": {[]string{provisioned}, nil, nil},
		"a certificate from the Elasticsearch operator": {
			[]string{provisioned, `{storage: {elasticsearch: {useCertManagement: true}}}`}, []string{"jaeger-elasticsearch"}, []string{"jaeger-elasticsearch"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, s := jaegertest.Admit(t, jaegertest.OpenShift, tc.spec...)
			needed := func(process *settings.Process) (names []string) {
				for _, need := range s.Needs(process) {
					names = append(names, need.Name)
				}
				return names
			}
			NewWithT(t).Expect(needed(s.Receiver())).To(Equal(tc.collector))
			NewWithT(t).Expect(needed(s.Querier())).To(Equal(tc.query))
		})
	}
}
