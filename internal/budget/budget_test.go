package budget_test

import (
	"bytes"
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/budget"
)

func TestOnlyTwoOfTheLargestResourcesFitAtOnce(t *testing.T) {
	for name, largest := range map[string][]byte{
		"long text":   bytes.Repeat([]byte("a"), 1<<20),
		"variables":   append(bytes.Repeat([]byte("${v}"), 480), make([]byte, 30_000)...),
		"many values": bytes.Repeat([]byte("1,"), 10_000),
	} {
		t.Run(name, func(t *testing.T) {
			g, b, cost := NewWithT(t), budget.New(), budget.CostOf(largest)
			g.Expect([]bool{b.TryTake(cost), b.TryTake(cost), b.TryTake(cost)}).To(Equal([]bool{true, true, false}))
			b.Return(cost)
			g.Expect(b.TryTake(cost)).To(BeTrue())
		})
	}
}

func TestAnOrdinaryResourceDoesNotWaitForAHugeOne(t *testing.T) {
	g, b := NewWithT(t), budget.New()
	huge := budget.CostOf(make([]byte, 8<<20))
	g.Expect(b.Take(t.Context(), huge)).To(Succeed(), "more than the whole budget must still get its turn")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	g.Expect(b.Take(ended, huge)).NotTo(Succeed())
	g.Expect(b.Take(ended, budget.CostOf(bytes.Repeat([]byte(`"key":"value",`), 300)))).To(Succeed())
}
