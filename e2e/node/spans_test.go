//go:build node

package node_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/traces"
)

func TestTheSenderCountsWhatMemoryStorageForgets(t *testing.T) {
	g, ns := harness.Gomega(t), env.Namespace(t, restricted)
	ns.MustApply(jaeger(""))
	ns.WaitReady("jaeger", "shop")
	sender := expectNoLoss(t, ns)

	ns.MustKubectl("delete", "pods", "--all")
	g.Eventually(sender.Count).WithArguments(t.Context(), ns.Address("shop-query", queryPort)).
		Should(HaveField("Lost()", sender.Tally().Acknowledged))
}

// expectNoLoss sends spans until 1,000 are acknowledged, and waits until all of those are stored.
func expectNoLoss(t *testing.T, ns *harness.Namespace) *traces.Sender {
	t.Helper()
	sender := traces.StartSender(t.Context(), ns.Address("shop-collector", otlpHTTPPort), traces.Load{})
	harness.Gomega(t).Eventually(sender.Tally).Should(HaveField("Acknowledged", BeNumerically(">=", 1000)))
	sender.Stop()
	expectAllStored(t, ns, sender)
	return sender
}

func expectAllStored(t *testing.T, ns *harness.Namespace, sender *traces.Sender) {
	t.Helper()
	var tally traces.Tally
	harness.Gomega(t).Eventually(func() (_ traces.Tally, err error) {
		tally, err = sender.Count(t.Context(), ns.Address("shop-query", queryPort))
		return tally, err
	}).WithPolling(time.Second).Should(HaveField("Lost()", 0))
	t.Logf("%+v", tally)
}
