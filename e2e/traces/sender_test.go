package traces_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/traces"
)

func TestASenderCountsSpansByTheirAnswer(t *testing.T) {
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	for _, c := range []struct {
		name     string
		receiver http.HandlerFunc
		field    string
	}{
		{"a success", answer(http.StatusOK, `{"partialSuccess": {}}`), "Acknowledged"},
		{"a partial success", answer(http.StatusOK, `{"partialSuccess": {"rejectedSpans": "1"}}`), "Rejected"},
		{"a full queue", answer(http.StatusServiceUnavailable, "{}"), "Retryable"},
		{"a rate limit", answer(http.StatusTooManyRequests, "{}"), "Retryable"},
		{"an internal error", answer(http.StatusInternalServerError, "{}"), "Rejected"},
		{"a broken connection", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "Unanswered"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, receiver := NewWithT(t), httptest.NewServer(c.receiver)
			defer receiver.Close()
			sender := traces.StartSender(t.Context(), receiver.Listener.Addr().String(), traces.Load{})
			g.Eventually(sender.Tally, "1m").ShouldNot(BeZero())
			sender.Stop()
			tally := sender.Tally()
			g.Expect(tally).To(HaveField(c.field, tally.Acknowledged+tally.Retryable+tally.Rejected+tally.Unanswered))
		})
	}
}
