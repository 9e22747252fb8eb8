// Package loopback hands out 127.x addresses and forwards connections between them.
package loopback

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

const (
	claimPort   = "16442"
	firstBlock  = 10
	blockCount  = 240
	callTimeout = 10 * time.Second
)

// Block is a 127.N.0.0/16 range that no other Block on the machine holds.
// Every program gets an address of its own, so fixed ports never collide.
type Block struct {
	claim net.Listener
	mu    sync.Mutex
	last  netip.Addr
}

// Claim reserves a free block by listening on its first address, which the kernel undoes if the process dies.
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

// Forward passes each connection of a listener to one of the current backends, until the listener is closed.
func Forward(listener net.Listener, backends func() []string) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			backend, err := DialAny(context.Background(), backends())
			if err != nil {
				_ = conn.Close()
				return
			}
			Join(conn, backend)
		}()
	}
}

// DialAny connects to one of the addresses at random. As with a Service, a dead backend is not retried.
func DialAny(ctx context.Context, addresses []string) (net.Conn, error) {
	if len(addresses) == 0 {
		return nil, errors.New("no ready endpoints")
	}
	return new(net.Dialer).DialContext(ctx, "tcp", addresses[rand.IntN(len(addresses))])
}

// Join copies between two connections until either ends, then closes both.
func Join(a, b net.Conn) {
	pump := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_, _ = to.Close(), from.Close()
	}
	go pump(a, b)
	pump(b, a)
}

var prober = &http.Client{
	Timeout: callTimeout,
	Transport: &http.Transport{
		DisableKeepAlives: true,
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true}, // The kubelet's probes do not verify either.
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Probe sends a GET and, like the kubelet, takes any status below 400 for success.
func Probe(ctx context.Context, url string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := prober.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return nil
}
