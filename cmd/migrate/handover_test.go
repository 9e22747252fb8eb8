package migrate

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
)

func withStatus(t *testing.T, status string) *jaegerv1.Jaeger {
	t.Helper()
	jaeger, err := typed(parseObject(t, "{metadata: {generation: 2}, status: {"+status+"}}"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return jaeger
}

func TestAHandoverEndsWhenUsherReportsTheCurrentSpecReady(t *testing.T) {
	for name, c := range map[string]struct {
		status, state string
		done          bool
	}{
		"the old operator's status": {"phase: Running, version: 1.65.0", "waiting for Usher", false},
		"an earlier spec is ready":  {"observedGeneration: 1, conditions: [{type: Ready, status: 'True'}]", "waiting for Usher", false},
		"the pods are starting":     {"observedGeneration: 2, conditions: [{type: Ready, status: 'False', reason: Progressing, message: 0 of 1}]", "Progressing: 0 of 1", false},
		"the current spec is ready": {"observedGeneration: 2, version: 2.12.0, conditions: [{type: Ready, status: 'True'}]", "Ready, on Jaeger 2.12.0", true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			state, done, err := usherState(withStatus(t, c.status))
			g.Expect(state, err).To(HavePrefix(c.state))
			g.Expect(done).To(Equal(c.done))
		})
	}
}

func TestAHandoverStopsAtAStalledJaeger(t *testing.T) {
	_, _, err := usherState(withStatus(t,
		"observedGeneration: 2, conditions: [{type: Ready, status: 'False', reason: NameConflict}, {type: Stalled, status: 'True'}]"))
	NewWithT(t).Expect(err).To(And(MatchError(ErrRefused), MatchError(ContainSubstring("NameConflict"))))
}

func TestARollbackEndsWhenTheOldOperatorRunsJaegerV1(t *testing.T) {
	for name, c := range map[string]struct {
		status, state string
		done          bool
	}{
		"no status yet":  {"", "waiting for jaeger-operator", false},
		"Usher's status": {"phase: Running, version: 2.12.0", "waiting for jaeger-operator", false},
		"a failure":      {"phase: Failed", "jaeger-operator reports Failed", false},
		"v1 runs":        {"phase: Running, version: 1.65.0", "Running, on Jaeger 1.65.0", true},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			state, done, err := oldOperatorState(withStatus(t, c.status))
			g.Expect(state, err).To(HavePrefix(c.state))
			g.Expect(done).To(Equal(c.done))
		})
	}
}

func TestAFailedWriteSaysWhatToDo(t *testing.T) {
	webhookDown := func(name string) error {
		return apierrors.NewInternalError(errors.New("failed calling webhook " + name))
	}
	for name, c := range map[string]struct {
		err             error
		refused, advice bool
	}{
		"admission says no":       {err: apierrors.NewInvalid(jaegerv1.JaegerKind.GroupKind(), "shop", nil), refused: true},
		"an old webhook is down":  {err: webhookDown("mjaeger.kb.io"), advice: true},
		"another webhook is down": {err: webhookDown("policy.example.com")},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			err := explainWrite(c.err)
			g.Expect(err).To(MatchError(c.err))
			g.Expect(errors.Is(err, ErrRefused)).To(Equal(c.refused))
			g.Expect(strings.Contains(err.Error(), "--old-webhooks remove")).To(Equal(c.advice))
		})
	}
}
