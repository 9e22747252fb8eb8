package expose_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/expose"
)

func TestManifestsHoldOnlyTheFieldsThatWereSet(t *testing.T) {
	meta := expose.Meta{Name: "web", Namespace: "shop"}
	for name, tc := range map[string]struct {
		manifest any
		want     string
	}{
		"a Route that leaves its host to the platform": {
			expose.Route{Meta: meta, Service: "ui"}.Manifest(), `
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: web, namespace: shop}
spec: {to: {kind: Service, name: ui}, tls: {termination: edge}}`,
		},
		"a Route with every field": {
			expose.Route{
				Meta: expose.Meta{Name: "web", Namespace: "shop", Labels: map[string]string{"a": "b"}, Annotations: map[string]string{"c": "d"}},
				Host: "shop.example.com", Path: "/api", Service: "ui", Port: "https", Termination: expose.Reencrypt,
			}.Manifest(), `
apiVersion: route.openshift.io/v1
kind: Route
metadata: {name: web, namespace: shop, labels: {a: b}, annotations: {c: d}}
spec:
  host: shop.example.com
  path: /api
  to: {kind: Service, name: ui}
  port: {targetPort: https}
  tls: {termination: reencrypt}`,
		},
		"an HTTPRoute": {
			expose.HTTPRoute{
				Meta: meta, Hosts: []string{"shop.example.com"},
				Parents: []expose.Parent{{Name: "public"}, {Name: "inner", Namespace: "gateways", SectionName: "https", Port: 443}},
				Rules:   []expose.Rule{{Prefix: "/api", Service: "api", Port: 81}, {Service: "ui", Port: 80}},
			}.Manifest(), `
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web, namespace: shop}
spec:
  parentRefs: [{name: public}, {name: inner, namespace: gateways, sectionName: https, port: 443}]
  hostnames: [shop.example.com]
  rules:
  - {matches: [{path: {type: PathPrefix, value: /api}}], backendRefs: [{name: api, port: 81}]}
  - {matches: [{path: {type: PathPrefix, value: /}}], backendRefs: [{name: ui, port: 80}]}`,
		},
		"a ConsoleLink, which is cluster-scoped": {
			expose.ConsoleLink{Meta: meta, Text: "Shop", URL: "https://shop.example.com"}.Manifest(), `
apiVersion: console.openshift.io/v1
kind: ConsoleLink
metadata: {name: web}
spec: {text: Shop, href: "https://shop.example.com", location: NamespaceDashboard, namespaceDashboard: {namespaces: [shop]}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(yaml.Marshal(tc.manifest)).To(MatchYAML(tc.want))
		})
	}
}

func TestLinkNamesDifferWhereJoiningWithADashCollides(t *testing.T) {
	NewWithT(t).Expect(expose.LinkName("a-b", "c")).NotTo(Equal(expose.LinkName("a", "b-c")))
}
