// Package surface tests that the checkout still offers all that the last release offered to scripts, manifests and Go programs.
// Both sides are read from the versions themselves, so there is no list to keep up to date. Additions are always allowed.
package surface

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/tools"
)

// A check returns what the older version offered and the newer one does not, a sentence for each loss.
type check func(t *testing.T, older, newer tools.Version) []string

var checks = map[string]check{
	"commands and flags":    comparing(commandLine),
	"environment variables": comparing(environment),
	"JSON output":           comparing(jsonOutput),
	"CRDs":                  comparing(crds),
	"chart values":          comparing(chartValues),
	"Go API":                incompatibleGoChanges,
}

// comparing makes a check from a function that describes a version by sentences, each of which must stay true.
func comparing(describe func(*testing.T, tools.Version) []string) check {
	return func(t *testing.T, older, newer tools.Version) []string {
		t.Helper()
		offered, kept := describe(t, older), describe(t, newer)
		slices.Sort(offered)
		slices.Sort(kept)
		offered = slices.Compact(offered)
		NewWithT(t).Expect(offered).NotTo(BeEmpty(), "this check finds nothing in %s, so it could not fail", older.Tree)
		t.Logf("The older version is described by %d sentences.", len(offered))
		return slices.DeleteFunc(offered, func(sentence string) bool {
			_, found := slices.BinarySearch(kept, sentence)
			return found
		})
	}
}

func TestAllThatTheReleaseOfferedIsStillThere(t *testing.T) {
	release, err := tools.Release(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	checkout, err := tools.Checkout(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, losses := range checks {
		t.Run(name, func(t *testing.T) {
			for _, loss := range losses(t, release, checkout) {
				t.Errorf("the checkout has lost something that the release offered: %s", loss)
			}
		})
	}
}

// The two programs in testdata are laid out like Usher. The newer one adds some things, and breaks each of these.
func TestEachCheckReportsLossesButNotAdditions(t *testing.T) {
	want := map[string][]string{
		"commands and flags": {
			"usher gone is a command",
			"usher show --filename may be repeated",
			"usher show --image defaults to $RELATED_IMAGE_OLD",
			"usher show --output has the shorthand -o",
			"usher show --quiet takes no value",
			"usher show --timeout takes duration",
		},
		"environment variables": {"$OLD_TOKEN is read", "$RELATED_IMAGE_OLD is read"},
		"JSON output": {
			".count is a number",
			".items[].note is a string",
			`.items[].verdict may be "blocked"`,
			".valid is always present",
		},
		"CRDs": {
			"widgets.example.test has the short name wi",
			"widgets.example.test/v1 .spec.gone exists",
			"widgets.example.test/v1 .spec.gone has the type string",
			"widgets.example.test/v1 .spec.gone may be left out",
			"widgets.example.test/v1 .spec.name may be left out",
			"widgets.example.test/v1 .spec.options keeps unknown fields",
			`widgets.example.test/v1 .spec.parts[].mode may be "slow"`,
			"widgets.example.test/v1 .spec.size has the type integer",
		},
		"chart values": {
			`values .mode may be "b"`,
			"values .ports.health exists",
			"values .ports.health has the type integer",
			"values .ports.health may be left out",
			"values .ports.webhook has the type integer",
			"values.yaml sets .ports.health",
		},
		"Go API": {
			"./v1.Widget.Size: changed from int32 to int64",
			"./v1.Gone: removed",
			"package github.com/usher-operator/usher/e2e/surface/testdata/older/api/gone: removed",
		},
	}
	older, newer := buildFixture(t, "older"), buildFixture(t, "newer")
	for name, losses := range checks {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(want[name]).NotTo(BeEmpty())
			NewWithT(t).Expect(losses(t, older, newer)).To(ConsistOf(want[name]))
		})
	}
}

func buildFixture(t *testing.T, name string) tools.Version {
	t.Helper()
	tree, err := filepath.Abs(filepath.Join("testdata", name))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	version := tools.Version{Tree: tree, Binary: filepath.Join(t.TempDir(), "usher")}
	_, err = cluster.Run(exec.CommandContext(t.Context(), "go", "build", "-C", tree, "-o", version.Binary, "."))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return version
}
