package suggest_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/suggest"
)

func TestASlipGetsTheNearestWordAndAnythingElseTheList(t *testing.T) {
	strategies := []string{"allInOne", "production", "streaming"}
	for word, fix := range map[string]string{
		"prodution": `did you mean "production"? Otherwise use one of allInOne, production, streaming`,
		"ALLINON":   `did you mean "allInOne"? Otherwise use one of allInOne, production, streaming`,
		"sidecar":   "use one of allInOne, production, streaming",
		"":          "use one of allInOne, production, streaming",
	} {
		NewWithT(t).Expect(suggest.OneOf(word, strategies)).To(Equal(fix), word)
	}
}
