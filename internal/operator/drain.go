package operator

import (
	"errors"
	"net/http"

	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// drainingServer lets a replica leave without failing a request. Once it is stopping it turns
// unready but keeps answering, and ends each connection that the API server would keep alive.
type drainingServer struct {
	webhook.Server
	stopping <-chan struct{}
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
	return s.StartedChecker()(r)
}
