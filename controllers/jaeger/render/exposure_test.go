package render_test

import (
	"testing"

	"github.com/usher-operator/usher/controllers/jaeger/render"
)

const basePath = `{allInOne: {options: {query.base-path: /jaeger}}}`

func TestAnIngressLeadsToTheUI(t *testing.T) {
	const ingress, backend = "Ingress/a-query ", "{service: {name: a-query, port: {number: 16686}}}"
	const firstPath = ingress + ".spec.rules[0].http.paths[0]"
	check(t, cases{
		"without a host it catches everything": {want: fields{ingress + ".spec": "{defaultBackend: " + backend + "}"}},
		"each host gets a rule": {
			spec: parts{`{ingress: {hosts: [a.example.com, b.example.com]}}`},
			want: fields{ingress + ".spec.rules[*].host": "a.example.com b.example.com", firstPath: "{pathType: ImplementationSpecific, backend: " + backend + "}"},
		},
		"a prefix needs a path":            {spec: parts{`{ingress: {hosts: [a.example.com], pathType: Prefix}}`}, want: fields{firstPath + ".path": "/"}},
		"the base path is the rule's path": {spec: parts{basePath}, want: fields{firstPath + ".path": "/jaeger", ingress + ".spec.defaultBackend": ""}},
		"secretName turns TLS on":          {spec: parts{`{ingress: {secretName: old}}`}, want: fields{ingress + ".spec.tls": "[{secretName: old}]"}},
		"tls wins over secretName": {
			spec: parts{`{ingress: {secretName: old, tls: [{hosts: [a.example.com], secretName: new}]}}`},
			want: fields{ingress + ".spec.tls": "[{hosts: [a.example.com], secretName: new}]"},
		},
		"its own annotations win over the top-level ones": {
			spec: parts{`{annotations: {a: top, b: top}, ingress: {annotations: {a: own}}}`},
			want: fields{ingress + ".metadata.annotations": "{a: own, b: top}"},
		},
		"it can be turned off": {spec: parts{`{ingress: {enabled: false}}`}, absent: []string{"Ingress/a-query"}},
	})
}

func TestARouteOfEitherKindReplacesTheIngress(t *testing.T) {
	noIngress := []string{"Ingress/a-query"}
	check(t, cases{
		"an HTTPRoute": {spec: parts{basePath, `{ingress: {hosts: [a.example.com], httpRoute: {parentRefs: [{name: gateway}]}}}`}, absent: noIngress, want: fields{
			"HTTPRoute/a-query .spec.parentRefs[*].name":             "gateway",
			"HTTPRoute/a-query .spec.hostnames":                      "[a.example.com]",
			"HTTPRoute/a-query .spec.rules[0].matches[0].path.value": "/jaeger",
		}},
		"a Route to the OAuth proxy": {openShift: true, absent: noIngress, want: fields{"Route/a .spec.tls.termination": "reencrypt", "Route/a .spec.port.targetPort": "https-query"}},
		"a Route straight to the UI": {openShift: true, spec: parts{`{ingress: {security: none, hosts: [a.example.com, b.example.com]}}`}, absent: noIngress, want: fields{
			"Route/a .spec.tls.termination": "edge", "Route/a .spec.port.targetPort": "http-query", "Route/a .spec.host": "a.example.com",
		}},
	})
}

func TestTheConsoleLinksToTheRouteOnceItsHostIsKnown(t *testing.T) {
	const link = "ConsoleLink/jaeger-default-a"
	assigned := render.Facts{Console: true, RouteHost: "assigned.example.com"}
	check(t, cases{
		"an assigned host": {openShift: true, spec: parts{basePath}, facts: assigned, want: fields{link + " .spec.href": "https://assigned.example.com/jaeger"}},
		"the spec's host":  {openShift: true, spec: parts{`{ingress: {hosts: [a.example.com]}}`}, facts: assigned, want: fields{link + " .spec.href": "https://a.example.com"}},
		"no host yet":      {openShift: true, facts: render.Facts{Console: true}, absent: []string{link}},
		"no console":       {openShift: true, facts: render.Facts{RouteHost: assigned.RouteHost}, absent: []string{link}},
		"no Route":         {openShift: true, spec: parts{`{ingress: {enabled: false}}`}, facts: assigned, absent: []string{link}},
	})
}
