package strict_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/internal/strict"
)

func TestABadQuantityIsRefusedByField(t *testing.T) {
	pod := func(quantity string) []byte {
		return fmt.Appendf(nil, `{"metadata": {"uid": "1e999"}, "spec": {
			"containers": [{"resources": {"limits": {"cpu": "1", "memory": %[1]s}}}],
			"volumes": [{"emptyDir": {"sizeLimit": %[1]s}}]}}`, quantity)
	}
	g := NewWithT(t)
	for _, bad := range []string{`"1GB"`, `""`, `true`, `"1e999999999"`, `"1E-999999999"`, `1e999`, `"1e999999999 "`, `" -1.5e+999999999"`, `"\t1e999999999"`, `"x1e999999999"`, `"1e999999999m"`, `"1e999999999-1"`, `"` + strings.Repeat("9", 41) + `"`} {
		_, errs := strict.Decode(pod(bad), &corev1.Pod{})
		g.Expect(errs).To(ConsistOf(
			HaveField("Field", "spec.containers[0].resources.limits.memory"),
			HaveField("Field", "spec.volumes[0].emptyDir.sizeLimit"),
		), bad)
	}
	for _, good := range []string{`"1Gi"`, `"128e6"`, `"1Ei"`, `0.5`, `null`} {
		_, errs := strict.Decode(pod(good), &corev1.Pod{})
		g.Expect(errs).To(BeEmpty(), good)
	}
}

func TestAWrongTypeIsNamedByItsJSONPathAndNotShown(t *testing.T) {
	_, errs := strict.Decode([]byte(`{"spec": {"volumes": [{"secret": "hunter2"}]}}`), &corev1.Pod{})
	NewWithT(t).Expect(errs.ToAggregate()).To(MatchError("spec.volumes.secret: Invalid value: must be a map of fields, not a JSON string"))
}
