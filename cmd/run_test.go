package cmd_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestRunNamesABadFlagAndItsFix(t *testing.T) {
	for args, message := range map[string]string{
		"--kinds=jeager":                         `did you mean "jaeger"?`,
		"--kinds=collector --watch-namespaces=a": "collector is cluster-wide",
		"--watch-namespaces=a,B":                 `"B" is not a namespace name`,
		"--log-level=trace":                      "use debug, info or error",
		"--log-format=xml":                       "use json or text",
		"--addon-repo=ftp://jo:s3cret@host/x":    "jo:***@host",
	} {
		g := NewWithT(t)
		got := runOffline("", append([]string{"run"}, strings.Fields(args)...)...)
		g.Expect(got.status).To(Equal(2), args)
		g.Expect(got.stderr).To(And(ContainSubstring(message), Not(ContainSubstring("s3cret"))))
	}
}
