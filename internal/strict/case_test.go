package strict_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/internal/strict"
)

// Parsing this quantity would compute for hours.
func TestAHugeQuantityIsFoundUnderAKeyInAnyCase(t *testing.T) {
	_, errs := strict.Decode([]byte(`{"name": 1, "emptyDir": {"SizeLimit": "1e-999999999"}}`), &corev1.Volume{})
	NewWithT(t).Expect(errs).To(ConsistOf(HaveField("Field", "emptyDir.SizeLimit")))
}
