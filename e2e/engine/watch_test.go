package engine

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/features"
	featuretesting "k8s.io/client-go/features/testing"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/internal/kube"
)

func TestAFirstListOfSeveralPagesArrivesWholeAndShrunk(t *testing.T) {
	featuretesting.SetFeatureDuringTest(t, features.WatchListClient, false)
	g, ns := harness.Gomega(t), env.Namespace(t)
	const count = 300
	add := func(i int) {
		ns.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("item-", i), Labels: map[string]string{"paged": "true"}}})
	}
	for i := range count {
		add(i)
	}
	client, err := kube.NewClient(env.Config, env.Client.Scheme(), env.Client.RESTMapper())
	g.Expect(err).NotTo(HaveOccurred())
	configMaps, err := client.Resource(corev1.SchemeGroupVersion.WithKind("ConfigMap"), ns.Name)
	g.Expect(err).NotTo(HaveOccurred())

	watch := configMaps.Watch(t.Context(), kube.WatchOptions{Labels: "paged", Shrink: kube.Slim, Handler: kube.OnChange(func(metav1.Object) {})})
	g.Expect(watch.Synced(t.Context())).To(Succeed())
	g.Expect(watch.Store.List()).To(And(HaveLen(count), HaveEach(HaveField("GetManagedFields()", BeEmpty()))))
	add(count)
	g.Eventually(watch.Store.ListKeys).Should(HaveLen(count + 1))
}
