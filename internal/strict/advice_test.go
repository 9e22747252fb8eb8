package strict_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/internal/strict"
)

func TestAnUnknownFieldGetsAdvice(t *testing.T) {
	for text, advice := range map[string]string{
		`{"containers": [{"env": [{"name": "A", "valeu": "1"}]}]}`:                 `did you mean "value"?`,
		`{"containers": [{"env": [{"valueFrom": {"secretKeyRef": {"kye": 1}}}]}]}`: `did you mean "key"?`,
		`{"volumes": [{"emptydir": {}}]}`:                                          `did you mean "emptyDir"?`,
		`{"volumes": [{"configMap": {"Name": "a"}}]}`:                              `did you mean "name"?`,
		`{"volumes": [{"claimName": "a"}]}`:                                        "check the indentation, as it belongs under persistentVolumeClaim",
		`{"containers": [{"tolerations": []}]}`:                                    "check the indentation, as it belongs further out",
		`{"containers": [{"env": [{"a.b.c.d.e": 1}]}]}`:                            "remove it, or use one of name, value, valueFrom",
	} {
		t.Run(text, func(t *testing.T) {
			g, pod := NewWithT(t), &corev1.PodSpec{}
			unknown, errs := strict.Decode([]byte(text), pod)
			g.Expect(errs).To(BeEmpty())
			g.Expect(unknown).To(HaveLen(1))
			g.Expect(strict.Advice(pod, unknown[0])).To(Equal(advice))
		})
	}
}
