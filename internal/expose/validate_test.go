package expose_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/expose"
)

func TestAHostMustBeADNSName(t *testing.T) {
	g, path := NewWithT(t), field.NewPath("x")
	for _, host := range []string{"a.example.com", "*.example.com", strings.Repeat("a", 63) + ".com"} {
		g.Expect(expose.ValidateHost(host, path)).To(BeEmpty(), host)
	}
	for _, host := range []string{"A.example.com", "a.example.com:443", "10.0.0.1", strings.Repeat("a", 64) + ".com"} {
		g.Expect(expose.ValidateHost(host, path)).To(HaveLen(1), host)
	}
}

func TestEachParentOfAnHTTPRouteIsADistinctListener(t *testing.T) {
	for want, parents := range map[string][]expose.Parent{
		"":               {{Name: "a", SectionName: "http"}, {Name: "a", SectionName: "https"}, {Name: "a", Namespace: "b"}},
		"x":              nil,
		"x[0].namespace": {{Name: "a", Namespace: "a.b"}},
		"x[1].name":      {{Name: "a"}, {Name: "a", Kind: "Gateway", SectionName: "https"}},
	} {
		var fields []string
		for _, err := range expose.ValidateParents(parents, field.NewPath("x")) {
			fields = append(fields, err.Field)
		}
		NewWithT(t).Expect(strings.Join(fields, " ")).To(Equal(want))
	}
}
