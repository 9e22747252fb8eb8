package addon_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/tools"
)

func TestCertManagersDefinitionsConvergeUpgradeAndAreRemoved(t *testing.T) {
	s := newSite(t)
	folder, err := tools.CertManagerCRDs(t.Context())
	s.Expect(err).NotTo(HaveOccurred())
	files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	s.Expect(files, err).To(HaveLen(6))
	release := func(version string, issuers ...string) {
		for _, file := range files {
			issuers = append(issuers, s.read(file))
		}
		s.publishVerbatim(version, strings.Join(issuers, "\n---\n"))
	}
	issuer := func(kind, name, spec string) string {
		return object("cert-manager.io/v1", kind, name, "spec: {"+spec+"}")
	}

	release("1.0.0", issuer("Issuer", "kept", "selfSigned: {}"), issuer("Issuer", "dropped", "selfSigned: {}"), issuer("ClusterIssuer", "shared", "selfSigned: {}"))
	s.install("a", fromChannel)
	s.Expect(s.events()).NotTo(ContainElement(ContainSubstring("Failed")))
	s.Expect(s.Names("issuers.cert-manager.io")).To(ConsistOf("kept", "dropped"))
	s.MustObject("clusterissuers.cert-manager.io", "shared")
	uid := s.uid("issuers.cert-manager.io", "kept")

	release("1.1.0", issuer("Issuer", "kept", "ca: {secretName: root}"))
	s.eventuallyField("addon", "a", ".status.appliedVersion").Should(Equal("1.1.0"))
	s.WaitGone("issuers.cert-manager.io", "dropped")
	s.WaitGone("clusterissuers.cert-manager.io", "shared")
	s.Expect(s.field("issuers.cert-manager.io", "kept", ".spec")).To(Equal(`{"ca":{"secretName":"root"}}`))
	s.Expect(s.uid("issuers.cert-manager.io", "kept")).To(Equal(uid))
	s.Eventually(s.events).Should(ContainElement(ContainSubstring("1.1.0")))

	s.Delete("addon", "a")
	s.WaitGone("addon", "a")
	s.Eventually(s.Names).WithArguments("customresourcedefinitions").ShouldNot(ContainElement(HaveSuffix("cert-manager.io")))
}

func TestASourceThatIsDownOrBrokenPrunesNothing(t *testing.T) {
	s := newSite(t)
	s.publish("1.0.0", configMap("x", "v"))
	s.install("a", fromChannel)

	published.Store(s.Name, http.StatusServiceUnavailable)
	s.Expect(s.trouble("a", "SourceUnavailable")).To(ContainSubstring("503"))
	published.Delete(s.Name)
	s.trouble("a", "SourceNotFound")
	s.publish("2.0.0", configMap("other", "v"), "kind: [")
	s.Expect(s.trouble("a", "InvalidManifests")).To(ContainSubstring("2.0.0: manifest.yaml line 3"))
	s.publish("3.0.0", configMap("other, annotations: {addons.k8s.io/min-operator-version: 99.0.0}", "v"))
	s.trouble("a", "VersionMismatch")
	s.Expect(s.field("addon", "a", ".status.version")).To(Equal("3.0.0"))
	s.Expect(s.field("addon", "a", ".status.appliedVersion")).To(Equal("1.0.0"))
	s.MustObject("configmap", "x")
	s.absent("configmap", "other")

	s.publish("4.0.0", configMap("other", "v"))
	s.WaitReady("addon", "a")
	s.absent("configmap", "x")
}

func TestNothingIsAppliedBeforeThePreflightPasses(t *testing.T) {
	s := newSite(t)
	s.put("app", "interval: 1h, dependsOn: [{name: base}]", configMap("x", "v"))
	s.Expect(s.trouble("app", "DependencyNotReady")).To(ContainSubstring("does not exist"))
	s.put("base", "minOperatorVersion: 99.0.0", configMap("base", "v"))
	s.trouble("base", "VersionMismatch")
	s.eventuallyField("addon", "app", ".status.conditions[0].message").Should(HaveSuffix("to be Ready"))
	s.absent("configmap", "base")
	s.absent("configmap", "x")

	s.install("base", "minOperatorVersion: 0.1.0", configMap("base", "v"))
	s.WaitReady("addon", "app")
}

func TestKubectlShowsTheLineOfAMistake(t *testing.T) {
	s := newSite(t)
	output, err := s.Apply(`apiVersion: usher.dev/v1alpha1
kind: Addon
metadata: {name: a}
spec:
  serviceAccountName: deployer
  source:
    inline: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: ${name}
`)
	s.Expect(err).To(HaveOccurred())
	s.Expect(output.Stderr).To(MatchRegexp(`spec.source.inline: .*line 4: variable "name" is not defined`))
}
