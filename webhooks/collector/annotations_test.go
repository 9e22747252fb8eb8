package collector_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/webhooks/collector"
)

func TestPodAnnotationsMustFitTheirTiersPod(t *testing.T) {
	const (
		logs    = `systemNamespace: a, agentEndpoint: "http://a:4318", loggingConfig: {name: a}, `
		journal = "container.apparmor.security.beta.kubernetes.io/journal"
		seccomp = "seccomp.security.alpha.kubernetes.io/pod"
	)
	expectRefusals(t, new(collector.Rules).Admission(), logs, []finding{
		{`aggregatorOtelCollectorSpec: {podAnnotations: {` + journal + `: unconfined}}`, "spec.aggregatorOtelCollectorSpec.podAnnotations[" + journal + "]", "only otel-collector"},
		{`nodeOtelCollectorSpec: {podAnnotations: {` + seccomp + `: unconfined}}`, "spec.nodeOtelCollectorSpec.podAnnotations[" + seccomp + "]", "runtime/default"},
	})
	agent := object(t, "a", logs+`nodeOtelCollectorSpec: {podAnnotations: {`+journal+`: unconfined}}`)
	NewWithT(t).Expect(review(t, new(collector.Rules).Admission(), agent).Errors).To(BeEmpty())
}
