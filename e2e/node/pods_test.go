//go:build node

package node_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/node"
	"github.com/usher-operator/usher/e2e/traces"
)

func TestAnAllInOneStoresAndReturnsATrace(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	ns.MustApply(jaeger(""))
	ns.WaitReady("jaeger", "shop")

	// kube-proxy routes to a pod a moment after it is ready.
	var id string
	g.Eventually(func() (err error) {
		id, err = traces.Send(t.Context(), ns.Address("shop-collector", otlpHTTPPort), "checkout")
		return err
	}).Should(Succeed())
	g.Eventually(traces.Find).WithArguments(t.Context(), ns.Address("shop-query", queryPort), id).
		Should(Equal(traces.Span{Service: "checkout", Operation: traces.Operation}))

	g.Expect(ns.MustKubectl("exec", "deployment/shop", "--", "sh", "-c", "id -u; readlink /proc/1/exe")).
		To(Equal("10001\n/cmd/jaeger/jaeger-linux\n"))
	g.Expect(ns.MustKubectl("logs", "deployment/shop")).To(ContainSubstring("Everything is ready"))
}

func TestTheIndexToolsRunFromTheirImages(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	store := env.OpenSearch(t, ns)
	ns.MustApply(jaeger(`
  strategy: production
  storage:
    type: opensearch
    options: {es.server-urls: "http://opensearch:9200", es.use-aliases: true}`))
	ns.WaitReady("jaeger", "shop")

	g.Expect(store.Indices(t.Context(), "jaeger-span-write")).To(ConsistOf("jaeger-span-000001"))
	ns.RunCronJob("shop-es-index-cleaner")
}

func TestAPodIsKilledAtItsMemoryLimit(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t)
	ns.Create(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "greedy"}, Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers: []corev1.Container{{
			Name: "greedy", Image: node.ShellImage,
			Command:   []string{"dd", "if=/dev/zero", "of=/dev/null", "bs=128M", "count=1"},
			Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("32Mi")}},
		}},
	}})
	g.Eventually(ns.Field).WithArguments("pod", "greedy", ".status.containerStatuses[*].state.terminated.exitCode").Should(Equal("137"))
}
