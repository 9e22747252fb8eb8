package cmd_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestStrictValidationFailsOnAWarning(t *testing.T) {
	const quiet, warned = jaegerStart + "  ingress: {enabled: false}\n", jaegerStart + "  ingress: {enabled: false}\n  strategy: all-in-one\n"
	g := NewWithT(t)
	g.Expect(runOffline(warned, "validate", "-f", "-").status).To(BeZero())
	g.Expect(runOffline(quiet, "validate", "--strict", "-f", "-").status).To(BeZero())

	got := runOffline(warned+"---\n"+quiet, "validate", "--strict", "-f", "-")
	g.Expect(got.status).To(Equal(1))
	g.Expect(got.stdout).To(HavePrefix("1 valid, 1 invalid"))
	g.Expect(got.stderr).To(ContainSubstring("warning: "))
	g.Expect(runOffline(warned, "validate", "--strict", "-o", "json", "-f", "-").stdout).To(ContainSubstring(`"valid": false`))
}
