// Package loopback hands out 127.x addresses and forwards connections between them.
package loopback

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
)

const (
	claimPort  = "16442"
	firstBlock = 10
	blockCount = 240
)

// Block is a 127.N.0.0/16 range that no other Block on the machine holds.
// Every program gets an address of its own, so fixed ports never collide.
type Block struct {
	claim net.Listener
	mu    sync.Mutex
	last  netip.Addr
}

// Claim reserves a free block by listening on its first address. If the process dies, the kernel closes the listener
// and so frees the block.
func Claim(ctx context.Context) (*Block, error) {
	var err error
	for _, n := range rand.Perm(blockCount) {
		first := netip.AddrFrom4([4]byte{127, byte(firstBlock + n), 0, 1})
		var claim net.Listener
		if claim, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(first.String(), claimPort)); err == nil {
			return &Block{claim: claim, last: first}, nil
		}
	}
	return nil, fmt.Errorf("the test cluster needs all of 127.0.0.0/8 on loopback, as Linux has it: %w", err)
}

// Next returns an address that was not handed out before.
func (b *Block) Next() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.last = b.last.Next()
	return b.last.String()
}

// Release frees the block.
func (b *Block) Release() { _ = b.claim.Close() }
