package addon_test

import (
	"fmt"
	"regexp"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/cluster"
)

var editAddons = rule("usher.dev", "addons", "get", "create", "patch", "delete")

func TestWritingASpecTakesTheRightToImpersonateItsAccount(t *testing.T) {
	s := newSite(t)
	impersonateOwn := rule("", "serviceaccounts", "impersonate")
	impersonateOwn.ResourceNames = []string{"own"}
	tenant := s.Tenant("tenant", editAddons, impersonateOwn)
	refused := MatchError(ContainSubstring(`"tenant" may not impersonate serviceaccounts "deployer"`))

	s.Eventually(s.send).WithArguments(tenant.User, s.addon("theirs", "serviceAccountName: own")).Should(Succeed())
	s.Expect(s.send(tenant.User, s.addon("theirs", ""))).To(refused)
	s.Expect(s.send(tenant.User, s.addon("new", ""))).To(refused)

	s.install("a", "", configMap("x", "v"))
	for _, change := range []string{"adopt: true", "suspend: true", "commonLabels: {a: b}", "patches: [{target: {name: x}, patch: 'data: {key: theirs}'}]"} {
		s.Expect(s.send(tenant.User, s.addon("a", change, configMap("x", "v")))).To(refused, change)
	}
	s.Expect(s.send(tenant.User, s.addon("a", "", configMap("x", "theirs")))).To(refused)
	tenant.Patch("addon", "a", `{"metadata": {"labels": {"team": "a"}}}`)

	// Whoever may delete an Addon may thereby remove the objects that it applied.
	tenant.Delete("addon", "a")
	s.WaitGone("configmap", "x")
	tenant.Delete("addon", "theirs")
}

func TestEveryRequestAboutAnObjectIsMadeAsTheAccount(t *testing.T) {
	t.Parallel()
	s := newPowerlessSite(t)
	s.Grant("configmaps", deployer, rule("", "configmaps", "get", "create", "patch"))
	mark := env.AuditMark()
	// Usher's own account may create Events, so this one would appear if Usher did not impersonate.
	event := object("v1", "Event", "x", "involvedObject: {namespace: NS}")
	s.put("a", "", object("v1", "Secret", "x", ""), event, rbac("ClusterRole", "NS", ""), configMap("x", "v"))
	s.Expect(s.trouble("a", "ApplyFailed")).To(ContainSubstring("system:serviceaccount:" + s.Name + ":deployer"))
	s.WaitExists("configmap", "x")
	s.absent("secret", "x")
	s.absent("event", "x")
	s.absent("clusterrole", s.Name)

	s.put("a", "")
	s.Expect(s.trouble("a", "PruneFailed")).To(ContainSubstring("cannot delete"))
	s.Grant("delete", deployer, rule("", "configmaps", "delete"))
	s.WaitReady("addon", "a")
	s.absent("configmap", "x")

	s.Expect(env.Requests(t, mark).In(s.Name).Where(func(r cluster.Request) bool { return r.Name == "x" })).
		To(HaveEach(HaveField("As", "system:serviceaccount:"+s.Name+":deployer")))
}

func TestTheSourceAndTheDependenciesAreReadAsTheAccount(t *testing.T) {
	t.Parallel()
	s := newPowerlessSite(t)
	s.Create(s.source(true, configMap("x", "v")))
	s.put("a", fromConfigMap)
	s.Expect(s.trouble("a", "GatherFailed")).To(ContainSubstring(`deployer" cannot get resource "configmaps"`))
	s.put("b", "dependsOn: [{name: a}]")
	s.Expect(s.trouble("b", "GatherFailed")).To(ContainSubstring(`deployer" cannot get resource "addons"`))
}

const fromConfigMap = "source: {configMapRef: {name: manifests}}"

func (s site) source(immutable bool, text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "manifests"}, Immutable: &immutable, Data: map[string]string{"all.yaml": text}}
}

func pinnedAsAdvised(message string) string {
	return "source: {configMapRef: {name: manifests, sha256: '" + regexp.MustCompile(`[0-9a-f]{64}$`).FindString(message) + "'}}"
}

func TestEditingAPinnedConfigMapAppliesNothing(t *testing.T) {
	s := newSite(t)
	tenant := s.Tenant("tenant", rule("", "configmaps", "patch"))
	s.Create(s.source(false, configMap("x", "v")))
	s.put("a", fromConfigMap)
	advice := s.trouble("a", "SourceNotPinned")
	s.absent("configmap", "x")
	s.install("a", pinnedAsAdvised(advice))

	tenant.Patch("configmap", "manifests", `{"data": {"all.yaml": "`+s.expand(rbac("ClusterRole", "NS", ""))+`"}}`)
	s.trouble("a", "SourceChanged")
	s.absent("clusterrole", s.Name)
	s.MustObject("configmap", "x")
}

func TestReplacingAnImmutableConfigMapAppliesNothing(t *testing.T) {
	s := newSite(t)
	tenant := s.Tenant("tenant", rule("", "configmaps", "create", "delete"))
	s.put("a", fromConfigMap)
	s.trouble("a", "SourceNotFound")
	s.Create(s.source(true, configMap("x", "v")))
	s.WaitReady("addon", "a")

	tenant.Delete("configmap", "manifests")
	s.trouble("a", "SourceNotFound")
	tenant.Create(s.source(true, s.expand(rbac("ClusterRole", "NS", ""))))
	s.trouble("a", "SourceChanged")
	s.put("a", "commonLabels: {unrelated: edit}, "+fromConfigMap)
	advice := s.trouble("a", "SourceChanged")
	s.absent("clusterrole", s.Name)
	s.MustObject("configmap", "x")

	s.install("a", pinnedAsAdvised(advice))
	s.MustObject("clusterrole", s.Name)
}

func TestASecretsDataReachesNoStatusEventOrLog(t *testing.T) {
	s := newSite(t)
	for i, rest := range []string{"stringData: {'bad key': hunter2}", "stringData: [hunter2]", "data: {key: hunter2!}", "stringdata: {key: hunter2}", "stringData: {key: [hunter2]}"} {
		version := fmt.Sprintf("%d.0.0", i)
		s.publish(version, object("v1", "Secret", "x", rest))
		s.put("a", "source: {package: {name: NS, version: "+version+"}}")
		s.Expect(s.trouble("a", "ApplyFailed")).NotTo(MatchRegexp("hunter2|aHVudGVyMg"), rest)
	}
	s.Expect(s.events()).NotTo(ContainElement(ContainSubstring("hunter2")))
	s.Expect(env.Usher.Logs()).NotTo(ContainSubstring("hunter2"))
}
