package apicurito_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
	apicuritorules "github.com/usher-operator/usher/webhooks/apicurito"
)

var (
	admission  = apicuritorules.NewRules().Admission()
	bare       = platform.Facts{}
	kubernetes = platform.With(platform.HTTPRoute)
	openShift  = platform.With(platform.Optional()...)
)

// manifest returns the JSON of an Apicurito in namespace shop. Both arguments are YAML fields in flow style.
func manifest(metadata, spec string) []byte {
	raw, err := yaml.YAMLToJSON(fmt.Appendf(nil, `{apiVersion: apicur.io/v1alpha1, kind: Apicurito, metadata: {namespace: shop, %s}, spec: {%s}}`, metadata, spec))
	if err != nil {
		panic(err)
	}
	return raw
}

func admit(spec string, facts platform.Facts) (apicurito.Settings, webhooks.Report) {
	_, settings, report := admission.Admit(manifest("name: a", spec), facts)
	return settings, report
}

// store returns the object that the API server would store, and the verdict on it.
func store(g *WithT, req webhooks.Request) ([]byte, webhooks.Verdict) {
	verdict, err := admission.Review(req)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(verdict.Errors).To(BeEmpty())
	operations, err := json.Marshal(verdict.Patch)
	g.Expect(err).NotTo(HaveOccurred())
	patch, err := jsonpatch.DecodePatch(operations)
	g.Expect(err).NotTo(HaveOccurred())
	stored, err := patch.Apply(req.Object)
	g.Expect(err).NotTo(HaveOccurred())
	return stored, verdict
}

func TestARefusalNamesTheFieldAndTheFix(t *testing.T) {
	const gateway = "expose: {host: a.example.com, parentRefs: "
	for _, tc := range []struct{ spec, field, advice string }{
		{`size: -1`, "spec.size", "at least 0"},
		{`size: "3"`, "spec.size", "without quotes"},
		{`replicas: 3`, "spec.replicas", "unknown field"},
		{`image: "Apicurio/UI:1 2"`, "spec.image", "write an image such as"},
		{`generatorImage: "https://example.com/x"`, "spec.generatorImage", "write an image such as"},
		{`imagePullSecrets: [{name: My_Secret}]`, "spec.imagePullSecrets[0].name", "lower-case"},
		{`resourcesUI: {requests: {cpu: 2}, limits: {cpu: 1}}`, "spec.resourcesUI.requests[cpu]", "lower the request or raise the limit"},
		{`resourcesUI: {limits: {cpu: -1}}`, "spec.resourcesUI.limits[cpu]", "negative"},
		{`resourcesUI: {claims: [{name: gpu}]}`, "spec.resourcesUI.claims", "remove it"},
		{`resourcesGenerator: {limits: {memory: 512m}}`, "spec.resourcesGenerator.limits[memory]", "512Mi"},
		{`resourcesGenerator: {limits: {memroy: 1Gi}}`, "spec.resourcesGenerator.limits[memroy]", `did you mean "memory"`},
		{`generatorURL: generator.example.com/zip`, "spec.generatorURL", "https://"},
		{`generatorURL: "javascript:alert(1)"`, "spec.generatorURL", "https://"},
		{`generatorURL: //example.com/zip`, "spec.generatorURL", "one slash"},
		{`generatorURL: "https://ann:hunter2@example.com/zip"`, "spec.generatorURL", "remove the user and password"},
		{`generatorURL: /` + strings.Repeat("x", 2048), "spec.generatorURL", "2048"},
		{`expose: {type: ingres, host: a.example.com}`, "spec.expose.type", `did you mean "ingress"`},
		{`expose: {type: ingress}`, "spec.expose.host", "give one"},
		{`expose: {tlsSecretName: tls}`, "spec.expose.host", "give one"},
		{`expose: {parentRefs: [{name: public}]}`, "spec.expose.host", "give one"},
		{`expose: {type: httpRoute, host: a.example.com}`, "spec.expose.parentRefs", "name the Gateway"},
		{`expose: {host: "https://a.example.com/"}`, "spec.expose.host", "no scheme, port or path"},
		{`expose: {host: 192.0.2.1}`, "spec.expose.host", "not an IP address"},
		{`expose: {host: "*.example.com"}`, "spec.expose.host", "not a wildcard"},
		{`expose: {host: ` + strings.Repeat("x", 64) + `.example.com}`, "spec.expose.host", "63 characters"},
		{`expose: {host: a.example.com, scheme: ftp}`, "spec.expose.scheme", "http, https"},
		{`expose: {host: a.example.com, annotations: {"a b": c}}`, "spec.expose.annotations[a b]", "alphanumeric"},
		{`expose: {host: a.example.com, tlsSecretName: other/tls}`, "spec.expose.tlsSecretName", "not an object name"},
		{`expose: {host: a.example.com, ingressClassName: a, annotations: {kubernetes.io/ingress.class: b}}`, "spec.expose.ingressClassName", "remove the annotation"},
		{gateway + `[{name: ""}]}`, "spec.expose.parentRefs[0].name", "give the object's name"},
		{gateway + `[{name: a, port: 70000}]}`, "spec.expose.parentRefs[0].port", "65535"},
		{gateway + `[{name: a, group: gateway.networking.k8s.io/v1}]}`, "spec.expose.parentRefs[0].group", "no version"},
		{gateway + `[{name: a, kind: "a gateway"}]}`, "spec.expose.parentRefs[0].kind", "such as Gateway"},
		{gateway + `[{name: a}, {name: a, kind: Gateway, sectionName: https}]}`, "spec.expose.parentRefs[1].name", "its own sectionName"},
		{gateway + `[` + strings.Repeat("{name: a}, ", 33) + `]}`, "spec.expose.parentRefs", "32"},
	} {
		t.Run(tc.field, func(t *testing.T) {
			g := NewWithT(t)
			_, report := admit(tc.spec, kubernetes)
			g.Expect(report.Errors).To(HaveLen(1), tc.spec)
			g.Expect(report.Errors[0].Field).To(Equal(tc.field))
			g.Expect(report.Errors[0].Error()).To(And(ContainSubstring(tc.advice), Not(ContainSubstring("hunter2"))))
		})
	}
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	_, report := admit(`size: -1, image: "a b", generatorURL: x, expose: {type: ingress}`, kubernetes)
	NewWithT(t).Expect(report.Errors).To(HaveLen(4))
}

func TestANameMustYieldServiceNames(t *testing.T) {
	for metadata, want := range map[string]string{
		"name: " + strings.Repeat("a", 53):         "",
		"name: " + strings.Repeat("a", 54):         "at most 53",
		"name: api.editor":                         "metadata.name",
		"name: 3scale":                             "starting with a letter",
		"generateName: editor-":                    "",
		"generateName: " + strings.Repeat("a", 49): "at most 48",
	} {
		t.Run(metadata, func(t *testing.T) {
			_, _, report := admission.Admit(manifest(metadata, ""), kubernetes)
			if g := NewWithT(t); want == "" {
				g.Expect(report.Errors).To(BeEmpty())
			} else {
				g.Expect(report.Errors).To(ConsistOf(MatchError(ContainSubstring(want))))
			}
		})
	}
}

func TestAHostThatOpenShiftCouldNotAssignIsRefused(t *testing.T) {
	g := NewWithT(t)
	fits := "name: " + strings.Repeat("a", 63-len("-generator-shop"))
	_, _, report := admission.Admit(manifest(fits, ""), openShift)
	g.Expect(report.Errors).To(BeEmpty())
	_, _, report = admission.Admit(manifest(fits+"a", ""), openShift)
	g.Expect(report.Errors).To(ConsistOf(HaveField("Field", "spec.expose.host")))
	_, _, report = admission.Admit(manifest(fits+"a", "expose: {host: a.example.com}"), openShift)
	g.Expect(report.Errors).To(BeEmpty())
}

func TestWhatHasNoEffectIsWarnedOf(t *testing.T) {
	for _, tc := range []struct {
		spec   string
		facts  platform.Facts
		fields []string
	}{
		{`size: 3`, bare, nil},
		{`size: 3, image: "apicurio/apicurito-ui:latest"`, openShift, nil},
		{`expose: {host: a.example.com, parentRefs: [{name: a, sectionName: http}, {name: a, sectionName: https}]}`, kubernetes, nil},
		{`expose: {type: none, host: a.example.com, annotations: {a: b}}`, bare, []string{"spec.expose.host", "spec.expose.annotations"}},
		{`expose: {type: route, tlsSecretName: a, scheme: http}`, openShift, []string{"spec.expose.tlsSecretName", "spec.expose.scheme"}},
		{`expose: {host: a.example.com, ingressClassName: a, parentRefs: [{name: a}]}`, kubernetes, []string{"spec.expose.ingressClassName"}},
		{`expose: {type: ingress, host: a.example.com, parentRefs: [{name: a}]}`, kubernetes, []string{"spec.expose.parentRefs"}},
		{`expose: {type: route}`, bare, []string{"spec.expose.type"}},
		{`expose: {host: a.example.com, parentRefs: [{name: a}]}`, bare, []string{"spec.expose.type"}},
		{`generatorURL: "http://a-generator.shop.svc:8080/zip"`, bare, []string{"spec.generatorURL"}},
		{`generatorURL: "http://example.com/zip"`, openShift, []string{"spec.generatorURL"}},
		{`generatorURL: "http://example.com/zip"`, bare, nil},
		{`generatorURL: "http://localhost:8081/zip"`, openShift, nil},
	} {
		t.Run(tc.spec, func(t *testing.T) {
			g := NewWithT(t)
			_, report := admit(tc.spec, tc.facts)
			g.Expect(report.Errors).To(BeEmpty())
			var fields []string
			for _, warning := range report.Warnings {
				fields = append(fields, warning.Field)
			}
			g.Expect(fields).To(ConsistOf(tc.fields))
		})
	}
}

func TestAutoChoosesByTheFieldsAndThenByThePlatform(t *testing.T) {
	for _, tc := range []struct {
		expose string
		facts  platform.Facts
		want   v1alpha1.ExposeType
		scheme string
	}{
		{``, kubernetes, v1alpha1.ExposeNone, "http"},
		{``, openShift, v1alpha1.ExposeRoute, "https"},
		{`type: none`, openShift, v1alpha1.ExposeNone, "http"},
		{`host: a.example.com`, kubernetes, v1alpha1.ExposeIngress, "http"},
		{`host: a.example.com, scheme: https`, kubernetes, v1alpha1.ExposeIngress, "https"},
		{`host: a.example.com`, openShift, v1alpha1.ExposeRoute, "https"},
		{`host: a.example.com, tlsSecretName: tls`, openShift, v1alpha1.ExposeIngress, "https"},
		{`host: a.example.com, ingressClassName: a`, openShift, v1alpha1.ExposeIngress, "http"},
		{`host: a.example.com, parentRefs: [{name: a}]`, openShift, v1alpha1.ExposeHTTPRoute, "http"},
	} {
		t.Run(tc.expose, func(t *testing.T) {
			settings, _ := admit("expose: {"+tc.expose+"}", tc.facts)
			NewWithT(t).Expect(settings.Expose).To(And(HaveField("Type", tc.want), HaveField("Scheme", tc.scheme)))
		})
	}
}

func TestOnlyConstantsAndSpellingsAreStored(t *testing.T) {
	for _, tc := range []struct {
		spec, stored string
		rewrites     int
	}{
		{``, `expose: {type: auto}`, 0},
		{`size: 0, resourcesUI: {limits: {cpu: 1000m}}`, `size: 0, resourcesUI: {limits: {cpu: 1000m}}, expose: {type: auto}`, 0},
		{
			`expose: {type: HTTP-Route, host: API.Example.com., scheme: HTTPS, parentRefs: [{name: a}]}`,
			`expose: {type: httpRoute, host: api.example.com, scheme: https, parentRefs: [{name: a}]}`, 3,
		},
	} {
		t.Run(tc.spec, func(t *testing.T) {
			g := NewWithT(t)
			stored, verdict := store(g, webhooks.Request{Object: manifest("name: a", tc.spec), Platform: openShift})
			g.Expect(stored).To(MatchJSON(manifest("name: a", tc.stored)))
			g.Expect(verdict.Rewrites).To(HaveLen(tc.rewrites))

			_, again := store(g, webhooks.Request{Object: stored, Platform: openShift})
			g.Expect(again.Patch).To(BeEmpty())
		})
	}
}

func TestAResourceWithoutASpecRunsOneReplica(t *testing.T) {
	g := NewWithT(t)
	stored, _ := store(g, webhooks.Request{Object: []byte(`{"apiVersion": "apicur.io/v1alpha1", "kind": "Apicurito", "metadata": {"name": "a"}}`)})
	_, settings, _ := admission.Admit(stored, bare)
	g.Expect(settings.Replicas).To(BeEquivalentTo(1))
}

func TestAPullSecretIsUsedOnce(t *testing.T) {
	settings, _ := admit(`imagePullSecrets: [{name: a}, {name: ""}, {name: b}, {name: a}]`, bare)
	NewWithT(t).Expect(settings.PullSecrets).To(HaveExactElements("a", "b"))
}

func TestChoosingAnImageOrAHostNeedsTheRightToDoSoDirectly(t *testing.T) {
	for _, tc := range []struct {
		old, spec string
		want      []string
	}{
		{"", `size: 3, resourcesUI: {limits: {cpu: 2}}, expose: {type: route}`, nil},
		{"", `image: a, generatorImage: b`, []string{"spec.image: pods/", "spec.generatorImage: pods/"}},
		{`image: a`, `image: b`, []string{"spec.image: pods/"}},
		{`image: a, expose: {host: a.example.com}`, `size: 2, image: a, expose: {host: a.example.com}`, nil},
		{`image: a, expose: {host: a.example.com}`, `size: 1`, []string{"spec.image: pods/", "spec.expose: ingresses/"}},
		{`expose: {type: route, host: a.example.com}`, `expose: {type: none, host: a.example.com}`, []string{"spec.expose: routes/custom-host"}},
		{"", `expose: {host: a.example.com}`, []string{"spec.expose: ingresses/"}},
		{`expose: {host: a.example.com}`, `expose: {host: a.example.com, annotations: {a: b}}`, []string{"spec.expose: ingresses/"}},
		{`expose: {type: none, host: a.example.com}`, `expose: {type: route, host: a.example.com}`, []string{"spec.expose: routes/custom-host"}},
		{"", `expose: {host: a.example.com, parentRefs: [{name: a}]}`, []string{"spec.expose: httproutes/"}},
	} {
		t.Run(tc.old+" to "+tc.spec, func(t *testing.T) {
			g := NewWithT(t)
			req := webhooks.Request{Object: manifest("name: a", tc.spec), Platform: openShift}
			if tc.old != "" {
				req.Old = manifest("name: a", tc.old)
			}
			_, verdict := store(g, req)
			var rights []string
			for _, access := range verdict.Access {
				g.Expect(access.Attributes).To(And(HaveField("Verb", "create"), HaveField("Namespace", "shop")))
				rights = append(rights, fmt.Sprintf("%s: %s/%s", access.Path, access.Attributes.Resource, access.Attributes.Subresource))
			}
			g.Expect(rights).To(ConsistOf(tc.want))
		})
	}
}
