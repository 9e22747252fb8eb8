package apicurito_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/cmd"
	"github.com/usher-operator/usher/controllers/apicurito"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// render runs "usher render" on a manifest that must be accepted without a warning.
func render(g *WithT, manifest string, args ...string) string {
	var stdout, stderr bytes.Buffer
	status := cmd.Main(append([]string{"render", "-n", "shop", "-f", "-"}, args...), strings.NewReader(manifest), &stdout, &stderr)
	g.Expect(status).To(BeZero(), stderr.String())
	g.Expect(strings.ToLower(stderr.String())).NotTo(ContainSubstring("warning"))
	return stdout.String()
}

func TestExamplesRenderTheirGoldenFiles(t *testing.T) {
	for _, tc := range []struct{ example, platform string }{
		{"simple", "kubernetes"},
		{"simple", "openshift"},
		{"resources", "kubernetes"},
		{"ingress", "kubernetes"},
		{"httproute", "kubernetes"},
		{"openshift", "openshift"},
	} {
		t.Run(tc.example+" on "+tc.platform, func(t *testing.T) {
			g := NewWithT(t)
			manifest, err := os.ReadFile(filepath.Join("..", "..", "examples", "apicurito", tc.example+".yaml"))
			g.Expect(err).NotTo(HaveOccurred())
			rendered := render(g, string(manifest), "--platform", tc.platform)

			golden := filepath.Join("testdata", tc.example+"."+tc.platform+".golden")
			if *update {
				g.Expect(os.WriteFile(golden, []byte(rendered), 0o644)).To(Succeed())
			}
			want, err := os.ReadFile(golden)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(rendered).To(BeComparableTo(string(want)), "if the change is meant, run the test with -update")
		})
	}
}

func TestTheSpecWinsOverTheFlagAndTheFlagOverTheVariable(t *testing.T) {
	g, sample := NewWithT(t), apicurito.Kind().Sample
	t.Setenv("RELATED_IMAGE_APICURITO", "mirror.example.com/ui:variable")
	t.Setenv("RELATED_IMAGE_GENERATOR", "mirror.example.com/generator:variable")
	flags := []string{"--apicurito-image=mirror.example.com/ui:flag", "--apicurito-generator-image=mirror.example.com/generator:flag"}

	g.Expect(render(g, sample)).To(And(ContainSubstring("/ui:variable"), ContainSubstring("/generator:variable")))
	g.Expect(render(g, sample, flags...)).To(And(ContainSubstring("/ui:flag"), ContainSubstring("/generator:flag")))
	g.Expect(render(g, sample+"  image: example.com/ui:spec\n", flags...)).To(And(ContainSubstring("/ui:spec"), ContainSubstring("/generator:flag")))
}
