package legacy_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/usher-operator/usher/controllers/jaeger/legacy"
)

const operatedBy = "jaegertracing.io/operated-by"

func TestAWebhookSeesAJaegerUnlessASelectorRulesItOut(t *testing.T) {
	jaeger := &metav1.ObjectMeta{Namespace: "shop", Labels: map[string]string{operatedBy: "old", "team": "a"}}
	for _, c := range []struct {
		objects, namespaces string
		sees                bool
	}{
		{"", "", true},
		{"team=a", "", true},
		{"team=b", "", false},
		{operatedBy + "=old", "", false},
		{operatedBy + " notin (usher)", "", true}, // it still sees a manifest without the label
		{operatedBy + "," + operatedBy + " notin (usher)", "", false},
		{"", "kubernetes.io/metadata.name=other", false},
		{"", "kubernetes.io/metadata.name=shop", true},
		{"", "unknown=label", true},
	} {
		g := NewWithT(t)
		objects, err := metav1.ParseToLabelSelector(c.objects)
		g.Expect(err).NotTo(HaveOccurred())
		namespaces, err := metav1.ParseToLabelSelector(c.namespaces)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(legacy.Webhook{ObjectSelector: objects, NamespaceSelector: namespaces}.Sees(jaeger)).To(Equal(c.sees), "%+v", c)
	}
}

func TestAFenceKeepsTheOldOperatorsJaegersAndTheUsersSelector(t *testing.T) {
	g := NewWithT(t)
	webhook := legacy.Webhook{ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"team": "a"}}}
	fenced := legacy.Webhook{ObjectSelector: webhook.Fenced()}
	g.Expect(fenced.Sees(&metav1.ObjectMeta{Labels: map[string]string{"team": "a"}})).To(BeFalse())
	g.Expect(fenced.Fenced()).To(Equal(fenced.ObjectSelector))

	selector, err := metav1.LabelSelectorAsSelector(fenced.ObjectSelector)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(selector.Matches(labels.Set{"team": "a", operatedBy: "old"})).To(BeTrue())
	g.Expect(selector.Matches(labels.Set{"team": "b", operatedBy: "old"})).To(BeFalse())
}
