package loopback

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
)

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
