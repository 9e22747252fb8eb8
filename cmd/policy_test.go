package cmd_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/cmd/offline"
)

// policyCase is a valid spec, and the field at which a policy refuses it. The field is empty if the policy allows it.
type policyCase struct{ kind, spec, field string }

func (c policyCase) refusedFields(g Gomega, flags ...string) []string {
	apiVersions := map[string]string{"Jaeger": "jaegertracing.io/v1", "Apicurito": "apicur.io/v1alpha1", "Collector": "core.opni.io/v1beta1"}
	manifest := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: a}\nspec: {%s}\n", apiVersions[c.kind], c.kind, c.spec)
	got := runOffline(manifest, append([]string{"validate", "-o", "json", "-f", "-"}, flags...)...)
	var verdicts struct{ Results []offline.Result }
	g.Expect(json.Unmarshal([]byte(got.stdout), &verdicts)).To(Succeed(), got.stderr)
	g.Expect(got.stdout).NotTo(ContainSubstring("hunter2"))
	var fields []string
	for _, finding := range verdicts.Results[0].Errors {
		fields = append(fields, finding.Field)
	}
	return fields
}

func TestEachPolicyFlagRefusesWhatIsAllowedWithoutIt(t *testing.T) {
	const (
		appArmor = "container.apparmor.security.beta.kubernetes.io/jaeger"
		dns      = "external-dns.alpha.kubernetes.io/hostname"
		alias    = "nginx.ingress.kubernetes.io/server-alias"
		host     = "hosts: [a.apps.example.com]"
	)
	for flags, cases := range map[string][]policyCase{
		"--allowed-registries=Quay.io/team/,index.docker.io/library --allowed-registries=mirror:5000": {
			{"Jaeger", `version: 2.12.0`, ""},
			{"Jaeger", `allInOne: {image: "quay.io/team/jaeger:2.12.0"}`, ""},
			{"Jaeger", `allInOne: {image: "mirror:5000/jaeger:2.12.0"}`, ""},
			{"Jaeger", `allInOne: {image: "quay.io/team-b/jaeger:2.12.0"}`, "spec.allInOne.image"},
			{"Jaeger", `allInOne: {image: "quay.io.example.com/team/jaeger:2.12.0"}`, "spec.allInOne.image"},
			{"Jaeger", `allInOne: {image: "example.com/quay.io/team/jaeger:2.12.0"}`, "spec.allInOne.image"},
			{"Jaeger", `allInOne: {image: "mirror:5001/jaeger:2.12.0"}`, "spec.allInOne.image"},
			{"Jaeger", `volumes: [{name: a, image: {reference: example.com/a}}]`, "spec.volumes[0].image.reference"},
			{"Jaeger", `annotations: {config.linkerd.io/proxy-image: example.com/a, example.com/image: a/b}`, "spec.annotations[config.linkerd.io/proxy-image]"},
			{"Jaeger", `annotations: {proxy.istio.io/overrides: hunter2}`, "spec.annotations[proxy.istio.io/overrides]"},
			{"Apicurito", `image: nginx, generatorImage: someone/nginx`, "spec.generatorImage"},
			{"Apicurito", `image: mirror/a`, "spec.image"},
			{"Collector", `systemNamespace: a, image: example.com/a`, "spec.image"},
		},
		"--allow-privileged=false": {
			{"Jaeger", `containerSecurityContext: {privileged: false, capabilities: {add: [NET_BIND_SERVICE]}}, securityContext: {seLinuxOptions: {level: "s0:c1"}}`, ""},
			{"Jaeger", `containerSecurityContext: {privileged: true}`, "spec.containerSecurityContext.privileged"},
			{"Jaeger", `containerSecurityContext: {allowPrivilegeEscalation: true}`, "spec.containerSecurityContext.allowPrivilegeEscalation"},
			{"Jaeger", `containerSecurityContext: {capabilities: {add: [CHOWN, sys_admin]}}`, "spec.containerSecurityContext.capabilities.add[1]"},
			{"Jaeger", `containerSecurityContext: {appArmorProfile: {type: Unconfined}}`, "spec.containerSecurityContext.appArmorProfile.type"},
			{"Jaeger", `securityContext: {seccompProfile: {type: Unconfined}}`, "spec.securityContext.seccompProfile.type"},
			{"Jaeger", `allInOne: {annotations: {` + appArmor + `: localhost/strict}}`, ""},
			{"Jaeger", `allInOne: {annotations: {` + appArmor + `: unconfined}}`, "spec.allInOne.annotations[" + appArmor + "]"},
			{"Collector", `systemNamespace: a, nodeOtelCollectorSpec: {podAnnotations: {sidecar.istio.io/userVolume: "{}"}}`, "spec.nodeOtelCollectorSpec.podAnnotations[sidecar.istio.io/userVolume]"},
		},
		"--allow-host-network=false": {
			{"Jaeger", `agent: {hostNetwork: false}`, ""},
			{"Jaeger", `agent: {hostNetwork: true}`, "spec.agent.hostNetwork"},
			{"Jaeger", `agent: {strategy: daemonset}`, "spec.agent.strategy"},
		},
		"--allowed-service-types=nodeport": {
			{"Jaeger", `query: {serviceType: NODEPORT}, collector: {serviceType: ClusterIP}`, ""},
			{"Jaeger", `collector: {serviceType: loadbalancer}`, "spec.collector.serviceType"},
		},
		"--allowed-ingress-annotations=cert-manager.io/*,team": {
			{"Jaeger", `ingress: {annotations: {cert-manager.io/issuer: a, team: a}}, allInOne: {annotations: {other: a}}`, ""},
			{"Jaeger", `ingress: {enabled: false}, annotations: {other: a}`, ""},
			{"Jaeger", `ingress: {annotations: {teams: hunter2}}`, "spec.ingress.annotations[teams]"},
			{"Jaeger", `annotations: {cert-manager.io.example.com/a: a}`, "spec.annotations[cert-manager.io.example.com/a]"},
			{"Apicurito", `expose: {type: route, annotations: {other: a}}`, "spec.expose.annotations[other]"},
		},
		"--allowed-host-suffixes=Apps.example.com.,*.example.org": {
			{"Jaeger", `ingress: {hosts: [apps.example.com, "*.apps.example.com", a.example.org]}`, ""},
			{"Jaeger", `ingress: {enabled: false}`, ""},
			{"Jaeger", `ingress: {hosts: [myapps.example.com]}`, "spec.ingress.hosts[0]"},
			{"Jaeger", `ingress: {hosts: ["*.example.com"]}`, "spec.ingress.hosts[0]"},
			{"Jaeger", `ingress: {hosts: [a.example.org, example.org]}`, "spec.ingress.hosts[1]"},
			{"Jaeger", ``, "spec.ingress.hosts"},
			{"Jaeger", `ingress: {httpRoute: {parentRefs: [{name: a}]}}`, "spec.ingress.hosts"},
			{"Jaeger", `ingress: {` + host + `, tls: [{hosts: [example.net]}]}`, "spec.ingress.tls[0].hosts[0]"},
			{"Jaeger", `ingress: {` + host + `, annotations: {` + alias + `: "b.apps.example.com, ~.|.apps.example.com"}}`, "spec.ingress.annotations[" + alias + "]"},
			{"Jaeger", `ingress: {enabled: false}, query: {annotations: {` + dns + `: example.net}}`, "spec.query.annotations[" + dns + "]"},
			{"Apicurito", `expose: {host: A.Apps.Example.com.}`, ""},
			{"Apicurito", `expose: {host: example.net}`, "spec.expose.host"},
			{"Apicurito", `expose: {host: a.example.org, annotations: {` + dns + `: example.net}}`, "spec.expose.annotations[" + dns + "]"},
		},
		"--allowed-host-suffixes=none --platform=openshift": {
			{"Jaeger", ``, ""},
			{"Apicurito", ``, ""},
			{"Jaeger", `ingress: {` + host + `}`, "spec.ingress.hosts[0]"},
		},
	} {
		for _, tc := range cases {
			t.Run(flags+" "+tc.spec, func(t *testing.T) {
				t.Parallel()
				g := NewWithT(t)
				g.Expect(tc.refusedFields(g)).To(BeEmpty(), "without the flag")
				g.Expect(tc.refusedFields(g, strings.Fields(flags)...)).To(ConsistOf(strings.Fields(tc.field)))
			})
		}
	}
}

func TestEveryCommandRefusesABadPolicyFlagWithItsFix(t *testing.T) {
	for flag, message := range map[string]string{
		"--allowed-registries=https://quay.io":  "no scheme, tag or wildcard",
		"--allowed-registries=quay.io/a:1":      "no scheme, tag or wildcard",
		"--allowed-registries=*.example.com":    "no scheme, tag or wildcard",
		"--allowed-registries=jaegertracing":    "such as quay.io",
		"--allowed-registries=":                 "write none to allow nothing",
		"--allowed-registries=quay.io,":         "write none to allow nothing",
		"--allowed-registries=none,quay.io":     "none contradicts",
		"--allowed-registries=quay.io,none":     "none contradicts",
		"--allowed-service-types=LoadBalancr":   `did you mean "LoadBalancer"?`,
		"--allowed-ingress-annotations=*":       "leave the flag out to allow everything",
		"--allowed-ingress-annotations=*.io/a":  "its start and a star",
		"--allowed-host-suffixes=example.com/a": "no scheme, port or path",
		"--allowed-host-suffixes=.":             "is not a DNS domain",
		"--allow-privileged=never":              `invalid argument "never"`,
	} {
		for _, command := range []string{"run", "validate -f -", "default -f -", "render -f -", "migrate -f -", "manifests --"} {
			got := runOffline("", append(strings.Fields(command), flag)...)
			name, _, _ := strings.Cut(flag, "=")
			g := NewWithT(t)
			g.Expect(got.status).To(Equal(2), "%s %s", command, flag)
			g.Expect(got.stderr).To(And(ContainSubstring(name), ContainSubstring(message)), "%s %s", command, flag)
		}
	}
}
