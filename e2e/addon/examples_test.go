package addon_test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestTheExamplesRunWithTheRightsOfTheirAccount(t *testing.T) {
	const examples = "../../examples/addon"
	t.Parallel()
	s := newPowerlessSite(t)
	for _, name := range []string{"stable", "packages/dashboard/1.0.0/manifest.yaml"} {
		published.Store(name, s.read(filepath.Join(examples, "repository", name)))
	}
	s.MustKubectl("apply", "--filename", examples)
	for _, name := range []string{"web", "settings", "dashboard"} {
		s.WaitReady("addon", name)
	}
	s.Expect(s.field("deployment", "web", ".spec.replicas")).To(Equal("2"))
	s.Expect(s.MustKubectl("get", "addon", "dashboard")).To(MatchRegexp(`dashboard +True +Ready +1.0.0`))
}
