package install_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

func runIn(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	return must(cluster.Run(cmd))(t).Stdout
}

// TestBinariesWorkOutsideTheCheckout builds the last commit, so it also finds a file that was never added.
func TestBinariesWorkOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	g, home := harness.Gomega(t), t.TempDir()
	clone, platform := filepath.Join(home, "clone"), runtime.GOOS+"_"+runtime.GOARCH
	runIn(t, home, "git", "clone", "--quiet", "--depth=1", "file://"+inCheckout(t, "."), clone)
	runIn(t, clone, "make", "build", "archives", "VERSION=v9.8.7", "ARCHIVE_PLATFORMS="+platform, "RELEASE_FLAGS=")
	runIn(t, home, "tar", "-xzf", "clone/dist/usher_9.8.7_"+platform+".tar.gz")
	released, built := filepath.Join(home, "usher"), filepath.Join(home, "built")
	g.Expect(os.Rename(filepath.Join(clone, "bin", "usher"), built)).To(Succeed())
	g.Expect(os.RemoveAll(clone)).To(Succeed())

	g.Expect(runIn(t, home, released, "version")).To(Equal("usher v9.8.7\n"))
	g.Expect(runIn(t, home, released, "manifests", "--kinds=apicurito")).To(ContainSubstring("/usher:v9.8.7\n"))
	g.Expect(os.ReadFile(filepath.Join(home, "completions", "usher.bash"))).To(ContainSubstring("__start_usher"))
	g.Expect(os.WriteFile(filepath.Join(home, "jaeger.yaml"), []byte(jaeger), 0o600)).To(Succeed())

	// Nothing calls this method, so it is linked only if some code looks methods up by name.
	for _, binary := range []string{released, built} {
		if bytes.Contains(must(os.ReadFile(binary))(t), []byte("(*Deployment).SwaggerDoc")) {
			t.Errorf("%s keeps its unused methods, which adds a third to its size: see BUILD_TAGS in the Makefile", binary)
		}
	}

	e := harness.New(t, harness.Options{NoUsher: true, NoControllers: true})
	for _, binary := range []string{released, built} {
		runIn(t, home, binary, "validate", "-f", "jaeger.yaml")
		e.Usher = must(operator.Install(t.Context(), e.Cluster, operator.Options{Binary: binary, Kinds: "jaeger"}))(t)
		must(e.Usher.Start(t.Context()))(t)
		ns := e.Namespace(t)
		ns.MustApply(jaeger)
		ns.WaitExists("deployment", "traces")
		e.Usher.Close()
	}
}
