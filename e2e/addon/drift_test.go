package addon_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/pods"
)

func TestDriftIsRepairedUnlessSuspended(t *testing.T) {
	s := newSite(t)
	manifests := []string{configMap("edited", "ours"), configMap("deleted", "ours")}
	s.install("a", "", manifests...)
	s.put("a", "suspend: true", manifests...)
	s.WaitFor("addon", "a", "Ready", metav1.ConditionUnknown, "Suspended")
	s.Patch("configmap", "edited", `{"data": {"key": "theirs"}}`)
	s.Delete("configmap", "deleted")
	s.Consistently(s.Field).WithArguments("configmap", "edited", ".data.key").WithTimeout(2500 * time.Millisecond).Should(Equal("theirs"))

	s.install("a", "", manifests...)
	s.Expect(s.field("configmap", "deleted", ".data.key")).To(Equal("ours"))
	s.Patch("configmap", "edited", `{"data": {"key": "theirs"}}`)
	s.eventuallyField("configmap", "edited", ".data.key").Should(Equal("ours"))
}

func TestFieldsThatThePlatformAddsStay(t *testing.T) {
	s := newSite(t)
	s.install("a", "", workload("Deployment", "web", "image: app", ""))
	s.byHand("platform", object("apps/v1", "Deployment", "web", "spec: {template: {spec: {containers: [{name: app, resources: {requests: {cpu: 10m}}}]}}}"))
	generation := s.field("deployment", "web", ".metadata.generation")

	s.Expect(s.reconciles(10).Writes().Except("addons", "events")).To(BeEmpty())
	s.Expect(s.field("deployment", "web", ".metadata.generation")).To(Equal(generation))
	s.Expect(s.field("deployment", "web", ".spec.template.spec.containers[0].resources.requests.cpu")).To(Equal("10m"))
}

func TestDefaultedFieldsAreNotDrift(t *testing.T) {
	s := newSite(t)
	s.install("a", "",
		workload("Deployment", "web", "image: app, ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}, resources: {limits: {cpu: 1000m}}", ""),
		service("x", "ports: [{port: 80}]"), object("v1", "Secret", "x", "stringData: {a: b}"))
	s.Eventually(s.events).Should(ContainElement(HavePrefix("Ready")))
	before := s.MustObject("addon", "a")
	s.Expect(s.reconciles(3).Writes().Except("events")).To(BeEmpty())
	s.Expect(s.MustObject("addon", "a")).To(Equal(before))
}

func TestAChangeRollsOnlyTheWorkloadThatItConcerns(t *testing.T) {
	s := newSite(t)
	manifests := []string{workload("Deployment", "reader", "image: app, args: [--level=${level}]", ""), workload("DaemonSet", "other", "image: app", "")}
	s.install("a", "variables: {level: info}", manifests...)
	s.install("a", "variables: {level: debug}", manifests...)
	s.Expect(s.field("deployment", "web", ".spec.template.spec.containers[0].args[0]")).To(Equal("--level=debug"))
	s.Expect(s.field("daemonset", "web", ".metadata.generation")).To(Equal("1"))

	mark := env.AuditMark()
	s.Patch("addon", "a", `{"metadata": {"annotations": {"team": "a"}, "labels": {"team": "a"}}}`)
	s.reconciles(1)
	s.Expect(env.Requests(t, mark).In(s.Name).Writes().Except("addons", "events")).To(BeEmpty())
}

func TestUnsettingEveryOptionGivesTheObjectsOfAFreshAddon(t *testing.T) {
	s := newSite(t)
	plain := workload("Deployment", "web", "image: app", "")
	describe := func() []any {
		deployment := s.MustObject("deployment", "web")
		return []any{deployment.Object["spec"], deployment.GetLabels()}
	}
	s.install("fresh", "", plain)
	fresh := describe()
	s.install("fresh", "")

	s.install("a", `commonLabels: {team: a}, imageRegistry: mirror.example.com, imagePullSecret: mirror, patches: [
  {target: {kind: Deployment}, patch: "spec: {strategy: {type: Recreate}, template: {metadata: {annotations: {a: b}}, spec: {nodeSelector: {kubernetes.io/os: linux}}}}"},
  {target: {kind: Deployment}, patch: "[{op: add, path: /spec/template/spec/containers/-, value: {name: sidecar, image: proxy}}]"}]`,
		plain, configMap("component", "v"))
	s.Expect(s.field("deployment", "web", ".spec.template.spec.containers[*].image")).To(Equal("mirror.example.com/app mirror.example.com/proxy"))
	s.install("a", "", plain)
	s.Expect(describe()).To(Equal(fresh))
	s.absent("configmap", "component")
}

func TestReadyFollowsTheHealthOfTheObjectsWithoutWaitingForTheInterval(t *testing.T) {
	s := newSite(t)
	s.SetPods(pods.Hold)
	s.put("a", "interval: 1d", workload("Deployment", "web", "image: app", ""))
	s.Expect(s.trouble("a", "Progressing")).To(ContainSubstring("Deployment"))
	s.SetPods(pods.Pretend)
	s.WaitReady("addon", "a")
	s.Expect(s.field("addon", "a", ".spec.interval")).To(Equal("24h"))
}

// This test is not parallel, because its load would starve the other tests.
func TestTwoThousandObjectsConvergeAndAnIdleReconcileWritesNothing(t *testing.T) {
	const count = 2000
	s := newSoleSite(t)
	manifests := make([]string, count)
	for i := range manifests {
		manifests[i] = configMap(fmt.Sprint("x", i), "v")
	}
	mark := env.AuditMark()
	s.put("a", "interval: 1h", manifests...)
	s.eventuallyField("addon", "a", `.status.conditions[?(@.type=="Ready")].message`).WithTimeout(10 * time.Minute).WithPolling(time.Second).Should(HavePrefix("2000 of 2000"))
	s.Expect(env.Requests(t, mark).In(s.Name).Writes().Except("addons", "events")).To(HaveLen(count))
	s.Eventually(s.events).Should(ContainElement(HavePrefix("Ready")))

	env.Usher.Kill()
	mark = env.AuditMark()
	s.Expect(env.Usher.Start(t.Context())).Error().NotTo(HaveOccurred())
	requests := func() cluster.Requests { return env.Requests(t, mark).In(s.Name) }
	s.Eventually(func() int { return len(requests().Verbs("get").Except("serviceaccounts")) }).WithPolling(time.Second).Should(BeNumerically(">=", count))

	// Two reconciles of one Addon never overlap. Once Usher reports the suspension, the earlier reconcile has ended.
	s.Patch("addon", "a", `{"spec": {"suspend": true}}`)
	s.WaitFor("addon", "a", "Ready", metav1.ConditionUnknown, "Suspended")
	s.Eventually(func() []string { return requests().Writes().Except("events").Targets() }).Should(ConsistOf("addons/a/status"))
}
