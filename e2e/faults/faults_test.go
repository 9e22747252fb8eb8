package faults

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/usher-operator/usher/e2e/cluster"
)

func TestKilledAtRandomWritesItReachesTheSameObjects(t *testing.T) {
	const wanted, mostPerStep = 50, 3
	l := newLifecycle(t)
	random := rand.New(rand.NewPCG(7, 50))
	kills, total := map[string]int{}, 0

	for round := 0; total < wanted; round++ {
		for _, s := range l.steps {
			var killed atomic.Int64
			arm := func() {
				// Half of the kills come after the server has carried the write out.
				carriedOut := random.IntN(2) == 0
				atWrite(1+random.IntN(s.writes), func(_ http.ResponseWriter, r *http.Request, server http.Handler) {
					if carriedOut {
						server.ServeHTTP(httptest.NewRecorder(), r)
					}
					killed.Add(1)
					env.Usher.Kill()
				})
			}
			// In every other round, the next edit arrives while only some children exist and the status lists none of them.
			overtaken := s.name == "create" && round%2 == 1
			arm()
			s.do()
			l.await(s.name, func(ctx context.Context) error {
				if len(env.Usher.Replicas()) == 0 {
					if overtaken && killed.Load() > 0 {
						return nil
					}
					if killed.Load() < mostPerStep {
						arm()
					}
				}
				return errors.Join(l.revive(), l.check(ctx, s))
			})
			kills[s.name] += int(killed.Load())
			total += int(killed.Load())
		}
	}
	t.Log("kills:", kills)
	for _, s := range l.steps {
		NewWithT(t).Expect(kills[s.name]).To(BeNumerically(">", 0), s.name)
	}
}

func TestAfterErrorAnswersItReachesTheSameObjects(t *testing.T) {
	l := newLifecycle(t)
	answers := []metav1.Status{
		{Code: http.StatusConflict, Reason: metav1.StatusReasonConflict},
		{Code: http.StatusTooManyRequests, Reason: metav1.StatusReasonTooManyRequests},
		{Code: http.StatusInternalServerError, Reason: metav1.StatusReasonInternalError},
	}
	var mu sync.Mutex
	random, injected := rand.New(rand.NewPCG(409, 500)), 0
	// Each fault doubles the time that Usher waits before it tries again, so a step gets only a few faults.
	pick := func(limit int) (answer metav1.Status, carriedOut, inject bool) {
		mu.Lock()
		defer mu.Unlock()
		if injected >= limit || random.IntN(4) > 0 {
			return answer, false, false
		}
		injected++
		answer = answers[injected%len(answers)]
		return answer, answer.Code == http.StatusInternalServerError && random.IntN(2) == 0, true
	}

	for i := range 2 * len(l.steps) {
		s := l.steps[i%len(l.steps)]
		mu.Lock()
		limit := injected + 4
		mu.Unlock()
		sabotage(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			answer, carriedOut, inject := pick(limit)
			if !inject {
				server.ServeHTTP(w, r)
				return
			}
			if carriedOut && !r.URL.Query().Has("watch") {
				server.ServeHTTP(httptest.NewRecorder(), r)
			}
			refuse(w, answer)
		})
		s.do()
		l.settle(s)
	}
	mu.Lock()
	defer mu.Unlock()
	NewWithT(t).Expect(injected).To(BeNumerically(">=", 3*len(answers)))
}

func refuse(w http.ResponseWriter, status metav1.Status) {
	status.TypeMeta, status.Status, status.Message = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}, metav1.StatusFailure, "injected"
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status)
}

func TestAfterALostLeaseItReachesTheSameObjects(t *testing.T) {
	g, l := NewWithT(t), newLifecycle(t)
	l.runArgs = []string{"--leader-elect=true"}
	leader, err := env.Usher.Restart(t.Context(), l.runArgs...)
	g.Expect(err).NotTo(HaveOccurred())

	// Halfway through the first step, the leader is cut off from the API server.
	create := l.steps[0]
	var writes atomic.Int64
	sabotage(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPatch && !strings.Contains(r.URL.Path, "/leases/") {
			writes.Add(1)
		}
		if writes.Load() > int64(create.writes/2) && !leader.Exited() {
			refuse(w, metav1.Status{Code: http.StatusServiceUnavailable, Reason: metav1.StatusReasonServiceUnavailable})
			return
		}
		server.ServeHTTP(w, r)
	})
	create.do()
	g.Eventually(leader.Done()).WithTimeout(cluster.Patience).Should(BeClosed())
	g.Expect(leader.Logs()).To(ContainSubstring("leader election lost"))

	for _, s := range l.steps {
		if s != create {
			s.do()
		}
		l.settle(s)
	}
	env.Usher.Stop()
}

func TestAfterAnAPIServerRestartItReachesTheSameObjects(t *testing.T) {
	g, l := NewWithT(t), newLifecycle(t)
	before := env.Usher.Replicas()
	for _, s := range l.steps {
		if s.name != "update" {
			s.do()
			l.settle(s)
			continue
		}
		edited, killed := make(chan struct{}), make(chan struct{})
		atWrite(s.writes/2, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			<-edited
			env.KillAPIServer()
			close(killed)
			server.ServeHTTP(w, r)
		})
		s.do()
		close(edited)
		g.Eventually(killed).WithTimeout(cluster.Patience).Should(BeClosed())
		g.Expect(env.StartAPIServer(t.Context())).To(Succeed())
		l.settle(s)
	}
	g.Expect(env.Usher.Replicas()).To(Equal(before), "Usher lives through it")
}
