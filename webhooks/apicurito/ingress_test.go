package apicurito_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhatTheAPIServerWouldRefuseInTheIngressIsRefused(t *testing.T) {
	for field, spec := range map[string]string{
		"spec.expose.host":        `expose: {type: ingress, host: 192.0.2.01}`,
		"spec.expose.annotations": `expose: {host: a.example.com, annotations: {a: ` + strings.Repeat("a", 255<<10) + `}}`,
	} {
		g := NewWithT(t)
		_, report := admit(spec, kubernetes)
		g.Expect(report.Errors).To(BeEmpty(), field)
		g.Expect(report.Objections).To(ConsistOf(HaveField("Field", field)))
	}
}
