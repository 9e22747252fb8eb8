package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.test"}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	output, err := cmd.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "%s", output)
	return strings.TrimSpace(string(output))
}

func TestAnOldCommitIsExportedOnlyFromAFullClone(t *testing.T) {
	g, full, shallow := NewWithT(t), t.TempDir(), t.TempDir()
	git(t, full, "init")
	for _, content := range []string{"released", "later"} {
		g.Expect(os.WriteFile(filepath.Join(full, "file"), []byte(content), 0o600)).To(Succeed())
		git(t, full, "add", "file")
		git(t, full, "commit", "--message", content)
	}
	git(t, shallow, "clone", "--depth=1", "file://"+full, ".")
	released, tree := git(t, full, "rev-parse", "HEAD^"), filepath.Join(t.TempDir(), "tree")

	g.Expect(exportCommit(t.Context(), shallow, released, tree)).To(MatchError(ContainSubstring("git fetch --unshallow")))
	g.Expect(exportCommit(t.Context(), full, released, tree)).To(Succeed())
	g.Expect(os.ReadFile(filepath.Join(tree, "file"))).To(BeEquivalentTo("released"))
}
