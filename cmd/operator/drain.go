package operator

import (
	"errors"
	"net/http"
	"sync/atomic"

	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// drainingServer lets a replica shut down without failing a request. Once it is stopping, it reports
// that it is not ready but keeps answering. It closes each connection after the answer, so that the API
// server reconnects to another replica.
type drainingServer struct {
	webhook.Server
	stopping  <-chan struct{}
	listening atomic.Bool
}

func (s *drainingServer) draining() bool {
	select {
	case <-s.stopping:
		return true
	default:
		return false
	}
}

// Register implements webhook.Server.
func (s *drainingServer) Register(path string, hook http.Handler) {
	s.Server.Register(path, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.draining() {
			w.Header().Set("Connection", "close")
		}
		hook.ServeHTTP(w, r)
	}))
}

func (s *drainingServer) ready(r *http.Request) error {
	if s.draining() {
		return errors.New("shutting down")
	}
	// The check costs a TLS handshake, so it is skipped once it has passed. A listener that has opened stays open.
	if !s.listening.Load() {
		if err := s.StartedChecker()(r); err != nil {
			return err
		}
		s.listening.Store(true)
	}
	return nil
}
