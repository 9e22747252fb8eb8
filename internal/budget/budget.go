// Package budget bounds how many large resources are worked on at once. Decoding and rendering
// take many times a resource's size in memory, and one operator serves every tenant.
package budget

import (
	"bytes"
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	// capacity lets two of the largest resources, or a few dozen large ones, be worked on at once.
	capacity = 2 << 20
	// valueCost is the number of bytes of text that take as much memory to work on as one JSON value does.
	valueCost = 100
	// expansionShare makes the 32 MiB to which variables may expand cost the whole capacity.
	expansionShare = 16
	// ordinaryCost is more than an ordinary resource costs. Such a resource never waits behind a large one.
	ordinaryCost = 64 << 10
)

// Cost estimates the memory that it takes to work on some JSON, in the unit of one byte of plain text.
type Cost int64

// CostOf returns the cost of working on all of the texts together.
func CostOf(texts ...[]byte) Cost {
	var cost int
	for _, text := range texts {
		cost += max(len(text), valueCost*bytes.Count(text, []byte(",")))
		// A reference to a variable may stand for text that is nearly as long as the whole.
		cost += bytes.Count(text, []byte("$")) * (len(text) / expansionShare)
	}
	if cost <= ordinaryCost {
		return 0
	}
	return Cost(min(cost, capacity))
}

// Budget is shared by the goroutines that do one sort of work.
type Budget struct {
	inUse *semaphore.Weighted
}

// New returns a budget of which nothing is in use.
func New() Budget {
	return Budget{semaphore.NewWeighted(capacity)}
}

// Take waits until cost is free, or ctx ends.
func (b Budget) Take(ctx context.Context, cost Cost) error {
	if cost == 0 {
		return nil
	}
	return b.inUse.Acquire(ctx, int64(cost))
}

// TryTake is Take without waiting. It reports whether cost was free.
func (b Budget) TryTake(cost Cost) bool {
	return cost == 0 || b.inUse.TryAcquire(int64(cost))
}

// Return gives back a cost that was taken.
func (b Budget) Return(cost Cost) {
	if cost > 0 {
		b.inUse.Release(int64(cost))
	}
}
