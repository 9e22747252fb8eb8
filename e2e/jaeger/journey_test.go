package jaeger_test

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/pods"
)

func TestCertManagerInjectsALongLivedCA(t *testing.T) {
	t.Parallel()
	g := harness.Gomega(t)
	var configuration admissionv1.ValidatingWebhookConfiguration
	g.Expect(env.Client.Get(t.Context(), client.ObjectKey{Name: "usher-jaeger"}, &configuration)).To(Succeed())
	block, _ := pem.Decode(configuration.Webhooks[0].ClientConfig.CABundle)
	g.Expect(block).NotTo(BeNil())
	ca, err := x509.ParseCertificate(block.Bytes)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(ca.IsCA).To(BeTrue())
	g.Expect(ca.NotAfter).To(BeTemporally(">", time.Now().AddDate(4, 0, 0)))
}

func TestEveryMistakeIsRefusedWithItsValueAndFix(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	output, err := ns.Apply(jaeger("prod", `
  strategy: prodution
  storage:
    type: elasticsearch
    options:
      es: {server-urls: "http://elasticsearch:9200", index-prefx: shop}
    esRollover: {readTTL: "14"}`))

	g.Expect(err).To(HaveOccurred())
	g.Expect(output.Stderr).To(SatisfyAll(
		MatchRegexp(`spec\.strategy.*"prodution".*production`),
		MatchRegexp(`spec\.storage\.esRollover\.readTTL.*"14".*14[dh]`),
		MatchRegexp(`spec\.storage\.options.*index-prefx.*es\.index-prefix`),
	))
	g.Expect(ns.Names("jaegers")).To(BeEmpty())
}

func TestTheStoredObjectIsNormalisedAndDefaulted(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	output := ns.MustApply(jaeger("prod", `
  strategy: Production
  storage:
    type: elasticsearch
    options:
      es: {server-urls: "http://elasticsearch:9200", max-span-age: 3d, use-aliases: true}
    esRollover: {readTTL: 7d}`) + "---\n" + jaeger("empty", ""))

	g.Expect(output.Stderr).To(SatisfyAll(ContainSubstring("168h"), ContainSubstring("72h")))
	g.Expect(ns.Field("jaeger", "prod", ".spec.strategy")).To(Equal("production"))
	g.Expect(ns.Field("jaeger", "prod", ".spec.storage.esRollover.readTTL")).To(Equal("168h"))
	g.Expect(ns.Field("jaeger", "prod", ".spec.storage.options.es.max-span-age")).To(Equal("72h"))
	g.Expect(ns.Field("jaeger", "prod", ".spec.storage.esIndexCleaner.numberOfDays")).To(Equal("7"))
	g.Expect(ns.Field("jaeger", "empty", ".spec.strategy")).To(Equal("allInOne"))
	g.Expect(ns.Field("jaeger", "empty", ".spec.storage.type")).To(Equal("memory"))
}

func TestChildrenHaveTheOldNamesLabelsAndPorts(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.MustApply(jaeger("prod", production))
	ns.WaitReady("jaeger", "prod")

	owned, err := children(ns)
	g.Expect(err).NotTo(HaveOccurred())
	for child, component := range map[string]string{
		"deployments/prod-collector":              "collector",
		"deployments/prod-query":                  "query",
		"services/prod-collector":                 "service-collector",
		"services/prod-collector-headless":        "service-collector",
		"services/prod-query":                     "service-query",
		"ingresses/prod-query":                    "query-ingress",
		"serviceaccounts/prod":                    "service-account",
		"horizontalpodautoscalers/prod-collector": "hpa-collector",
		"cronjobs/prod-es-index-cleaner":          "cronjob-es-index-cleaner",
		"cronjobs/prod-spark-dependencies":        "spark-dependencies",
	} {
		g.Expect(owned).To(HaveKey(child))
		g.Expect(owned[child].GetLabels()).To(SatisfyAll(
			HaveKeyWithValue("app", "jaeger"),
			HaveKeyWithValue("app.kubernetes.io/instance", "prod"),
			HaveKeyWithValue("app.kubernetes.io/component", component),
			HaveKeyWithValue("app.kubernetes.io/part-of", "jaeger"),
		), child)
	}
	for service, ports := range map[string]map[string]int32{
		"prod-collector": {
			"http-zipkin": 9411, "grpc-jaeger": 14250, "http-c-binary-trft": 14268,
			"grpc-otlp": 4317, "http-otlp": 4318, "admin-http": 14269,
		},
		"prod-query": {"http-query": 16686, "grpc-query": 16685, "admin-http": 16687},
	} {
		var stored corev1.Service
		g.Expect(ns.Get(service, &stored)).To(Succeed())
		for name, number := range ports {
			g.Expect(stored.Spec.Ports).To(ContainElement(SatisfyAll(HaveField("Name", name), HaveField("Port", number))))
		}
	}
	var collector appsv1.Deployment
	g.Expect(ns.Get("prod-collector", &collector)).To(Succeed())
	g.Expect(collector.Spec.Template.Labels).To(HaveKeyWithValue("app.kubernetes.io/managed-by", "jaeger-operator"))
	g.Expect(collector.Spec.Template.Spec.Containers[0].Name).To(Equal("jaeger-collector"))
}

func TestAJaegerIsRunningOnlyOnceItsPodIsAndThenReturnsASpan(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	ns.SetPods(pods.Hold)
	ns.MustApply(jaeger("hello", ""))
	ns.WaitFor("jaeger", "hello", "Ready", metav1.ConditionFalse)
	g.Eventually(ns.Names).WithArguments("pods").Should(HaveLen(1))
	g.Consistently(ns.Field).WithArguments("jaeger", "hello", ".status.phase").Should(Equal("Pending"))

	ns.SetPods(pods.Run)
	ns.MustKubectl("wait", "--for=condition=Ready", "jaeger/hello", "--timeout=2m")
	g.Expect(ns.Field("jaeger", "hello", ".status.phase")).To(Equal("Running"))
	g.Expect(ns.Field("deployment", "hello", ".status.readyReplicas")).To(Equal("1"))
	expectRoundTrip(t, ns, "hello")
}

func TestTheCollectorServesTheSamplingStrategies(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.SetPods(pods.Run)
	ns.MustApply(jaeger("a", `
  sampling:
    options:
      service_strategies: [{service: resizer, type: ratelimiting, param: 25}]`))
	ns.WaitReady("jaeger", "a")
	g.Eventually(func() ([]byte, error) {
		response, err := http.Get("http://" + ns.Address("a-collector", 5778) + "/sampling?service=resizer")
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		return io.ReadAll(response.Body)
	}).Should(ContainSubstring(`"maxTracesPerSecond":25`))
}

func TestBadgerOnAClaimKeepsTracesAcrossARestart(t *testing.T) {
	t.Parallel()
	ns := env.Namespace(t, restricted)
	ns.SetPods(pods.Run)
	ns.MustApply(jaeger("disk", `
  storage:
    type: badger
    options:
      badger: {ephemeral: false, directory-key: /data/keys, directory-value: /data/values}
  volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`))
	ns.WaitReady("jaeger", "disk")
	id := expectRoundTrip(t, ns, "disk")
	before := ns.Pods("app=jaeger")[0].Name

	ns.Patch("jaeger", "disk", `{"spec": {"allInOne": {"options": {"log-level": "warn"}}}}`)
	ns.WaitGone("pod", before)
	ns.WaitReady("jaeger", "disk")
	expectTrace(t, ns, "disk", id)
}

func TestEditedAndDeletedChildrenAreRestored(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.MustApply(jaeger("prod", production))
	ns.WaitReady("jaeger", "prod")

	const imagePath = ".spec.template.spec.containers[0].image"
	image, err := ns.Field("deployment", "prod-query", imagePath)
	g.Expect(err).NotTo(HaveOccurred())
	ns.MustKubectl("set", "image", "deployment/prod-query", "jaeger-query=example.test/other")
	g.Eventually(ns.Field).WithArguments("deployment", "prod-query", imagePath).Should(Equal(image))

	ns.Patch("cronjob", "prod-es-index-cleaner", `{"spec": {"schedule": "1 1 1 1 *"}}`)
	g.Eventually(ns.Field).WithArguments("cronjob", "prod-es-index-cleaner", ".spec.schedule").Should(Equal("55 23 * * *"))

	owned, err := children(ns)
	g.Expect(err).NotTo(HaveOccurred())
	for _, child := range owned {
		g.Expect(env.Client.Delete(t.Context(), child)).To(Succeed())
	}
	g.Eventually(func(g Gomega) {
		restored, err := children(ns)
		g.Expect(err).NotTo(HaveOccurred())
		for name, child := range owned {
			g.Expect(restored).To(HaveKey(name))
			g.Expect(restored[name].GetUID()).NotTo(Equal(child.GetUID()), name)
		}
	}).Should(Succeed())
}

func TestAChangeOfStrategyPrunesAndDeletionLeavesNothing(t *testing.T) {
	t.Parallel()
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.MustApply(jaeger("a", production))
	ns.WaitReady("jaeger", "a")
	clusterIP, err := ns.Field("service", "a-collector", ".spec.clusterIP")
	g.Expect(err).NotTo(HaveOccurred())

	ns.MustApply(jaeger("a", "\n  strategy: allInOne"))
	ns.WaitReady("jaeger", "a")
	g.Eventually(ns.Names).WithArguments("deployments").Should(ConsistOf("a"))
	g.Eventually(ns.Names).WithArguments("cronjobs").Should(BeEmpty())
	g.Eventually(ns.Names).WithArguments("horizontalpodautoscalers").Should(BeEmpty())
	g.Expect(ns.Field("service", "a-collector", ".spec.clusterIP")).To(Equal(clusterIP))
	g.Expect(ns.Field("service", "a-collector", `.spec.selector.app\.kubernetes\.io/component`)).To(Equal("all-in-one"))

	ns.MustKubectl("delete", "jaeger", "a")
	builtIn := map[string][]string{"configmaps": {"kube-root-ca.crt"}, "serviceaccounts": {"default"}}
	for _, resource := range append([]string{"replicasets", "pods"}, childResources...) {
		g.Eventually(ns.Names).WithArguments(resource).Should(ConsistOf(builtIn[resource]), resource)
	}
}
