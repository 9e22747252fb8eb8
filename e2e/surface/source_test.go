package surface

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/tools/go/packages"
)

// filesMatching returns the text of the files under a folder that have a suffix and match a pattern, by their paths.
// It leaves out what is not part of the product: tests, their data, and the modules that hold tools.
func filesMatching(t *testing.T, root, suffix string, pattern *regexp.Regexp) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (slices.Contains([]string{"e2e", "hack", "testdata"}, entry.Name()) || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !strings.HasSuffix(path, suffix) || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		content, err := os.ReadFile(path)
		if pattern.Match(content) {
			files[path] = string(content)
		}
		return err
	})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return files
}

// loadPackages type-checks Go packages of a tree.
func loadPackages(t *testing.T, tree string, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{
		Context: t.Context(),
		Mode:    packages.NeedName | packages.NeedTypes | mode,
		Dir:     tree,
		// These are the settings that the binaries were built with, so the build cache has every dependency.
		Env: append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off"),
	}, patterns...)
	NewWithT(t).Expect(loaded, err).NotTo(BeEmpty(), "%v in %s", patterns, tree)
	for _, pkg := range loaded {
		NewWithT(t).Expect(pkg.Errors).To(BeEmpty(), "%s in %s", pkg.PkgPath, tree)
	}
	return loaded
}
