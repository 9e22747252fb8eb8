package upgrade

// The tests in this file hold only while the checkout renders exactly what the release did.
// A change that is meant to alter the rendered objects deletes this file. The other tests do not depend on it.

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/tools"
)

func TestRenderGivesTheSameObjectsAsTheRelease(t *testing.T) {
	release, checkout := versions(t)
	for _, platformName := range platforms {
		// A Jaeger is rendered one way when its Secrets are in the input, and another way when they are not.
		for name, further := range map[string][]string{"with the Secrets": {needs}, "without the Secrets": nil} {
			t.Run(platformName+" "+name, func(t *testing.T) {
				args := []string{"render", "--platform=" + platformName, "--addon-repo=" + filepath.Join(release.Tree, addonRepository)}
				for _, file := range append(sampleFiles(t, release, platformName), further...) {
					args = append(args, "-f", file)
				}
				render := func(version tools.Version) []string {
					output, err := cluster.Run(exec.CommandContext(t.Context(), version.Binary, args...))
					NewWithT(t).Expect(output.Stdout, err).NotTo(BeEmpty())
					return strings.Split(output.Stdout, "\n")
				}
				if diff := cmp.Diff(render(release), render(checkout)); diff != "" {
					t.Errorf("the rendered objects differ (-release +checkout):\n%s", diff)
				}
			})
		}
	}
}

func TestTheUpgradeWritesNoChild(t *testing.T) {
	for _, platformName := range platforms {
		t.Run(platformName, func(t *testing.T) {
			i := installRelease(t, platformName)
			i.runSamples()
			i.stopRelease()
			mark := i.env.AuditMark()
			i.startCheckout()

			requests := i.env.Requests(t, mark)
			i.Expect(requests.Verbs("list", "watch")).NotTo(BeEmpty(), "the audit log must show the checkout's requests")
			i.Expect(requests.Writes().Except("events").Where(func(r cluster.Request) bool { return r.Subresource != "status" })).To(BeEmpty())
		})
	}
}
