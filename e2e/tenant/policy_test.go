package tenant_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

var policyFlags = []string{
	"--allowed-registries=quay.io/team", "--allow-privileged=false", "--allow-host-network=false",
	"--allowed-service-types=ClusterIP", "--allowed-ingress-annotations=cert-manager.io/*", "--allowed-host-suffixes=apps.example.com",
}

func TestNobodyGoesBeyondTheAdministratorsPolicy(t *testing.T) {
	s := newSiteIn(t, harness.New(t, harness.Options{Usher: operator.Options{ManifestArgs: append([]string{"--"}, policyFlags...)}}))
	const within = `ingress: {hosts: [a.apps.example.com], annotations: {cert-manager.io/issuer: a}}`
	s.can(s.creating(jaeger, within))
	traces, editor := s.store(jaeger, within+`, allInOne: {image: "quay.io/team/jaeger:2.12.0"}`), s.store(apicurito, "")
	for _, tc := range []struct {
		write       write
		field, flag string
	}{
		{s.editing(traces, `allInOne: {image: "quay.io/other/jaeger:2.12.0"}`), "spec.allInOne.image", "--allowed-registries"},
		{s.editing(traces, `containerSecurityContext: {privileged: true}`), "spec.containerSecurityContext.privileged", "--allow-privileged"},
		{s.editing(traces, `agent: {hostNetwork: true}`), "spec.agent.hostNetwork", "--allow-host-network"},
		{s.editing(traces, `query: {serviceType: loadbalancer}`), "spec.query.serviceType", "--allowed-service-types"},
		{s.editing(traces, `annotations: {example.com/snippet: a}`), "spec.annotations[example.com/snippet]", "--allowed-ingress-annotations"},
		{s.editing(traces, `ingress: {hosts: [login.example.com]}`), "spec.ingress.hosts[0]", "--allowed-host-suffixes"},
		{s.creating(jaeger, ""), "spec.ingress.hosts", "--allowed-host-suffixes"},
		{s.editing(editor, `image: nginx`), "spec.image", "--allowed-registries"},
		{s.editing(editor, `expose: {host: login.example.com}`), "spec.expose.host", "--allowed-host-suffixes"},
	} {
		for _, user := range []*harness.Namespace{s.tenant, s.admin} {
			s.Expect(tc.write(user)).To(MatchError(And(ContainSubstring(tc.field+": "), ContainSubstring(tc.flag))))
		}
	}
}

func TestATenantKeepsWhatRanBeforeThePolicy(t *testing.T) {
	e := harness.New(t, harness.Options{})
	s := newSiteIn(t, e)
	own := s.object(jaeger, `query: {serviceType: NodePort}, ingress: {hosts: [traces.example.org], annotations: {example.com/snippet: a}}`)
	s.tenant.Create(own)
	s.tenant.WaitReady("jaeger", own.GetName())

	e.Usher.Kill()
	s.Expect(e.Usher.Start(t.Context(), policyFlags...)).Error().NotTo(HaveOccurred())
	output, err := s.tenant.Kubectl("patch", "jaeger", own.GetName(), "--type=merge", `--patch={"spec": {"labels": {"team": "shop"}}}`)
	s.Expect(output.Stderr, err).To(ContainSubstring("spec.query.serviceType: is kept"))
	s.Eventually(s.admin.Field).WithArguments("deployment", own.GetName(), ".metadata.labels.team").Should(Equal("shop"))
	s.tenant.WaitReady("jaeger", own.GetName())

	for spec, flag := range map[string]string{
		`query: {serviceType: LoadBalancer}`:               "--allowed-service-types",
		`ingress: {hosts: [login.example.org]}`:            "--allowed-host-suffixes",
		`ingress: {annotations: {example.com/snippet: b}}`: "--allowed-ingress-annotations",
	} {
		s.Expect(s.editing(own, spec)(s.tenant)).To(MatchError(ContainSubstring(flag)))
	}
}
