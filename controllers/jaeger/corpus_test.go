package jaeger

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
)

var update = flag.Bool("update", false, "rewrite the golden files and the reference pages")

func eachFile(t *testing.T, pattern string, test func(t *testing.T, name, text, firstLine string)) {
	t.Helper()
	files, _ := filepath.Glob(pattern)
	NewWithT(t).Expect(files).NotTo(BeEmpty())
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
			first, _, _ := strings.Cut(string(text), "\n")
			test(t, filepath.Base(file), string(text), first)
		})
	}
}

func TestGoodManifestsRenderWhatTheyAskFor(t *testing.T) {
	eachFile(t, "testdata/corpus/accept/*.yaml", func(t *testing.T, _, text, first string) {
		NewWithT(t).Expect(mustRender(t, text).YAML()).To(ContainSubstring(strings.TrimPrefix(first, "# needs: ")))
	})
}

func TestBadManifestsAreRefusedByField(t *testing.T) {
	eachFile(t, "testdata/corpus/reject/*.yaml", func(t *testing.T, _, text, first string) {
		field := "^(" + strings.TrimPrefix(first, "# expect: ") + ")"
		NewWithT(t).Expect(tryRender(t, text).errors).To(And(Not(BeEmpty()), HaveEach(HaveField("Field", MatchRegexp(field)))))
	})
}

func TestExamplesRenderAsTheirGoldenFiles(t *testing.T) {
	eachFile(t, "../../examples/jaeger/*.yaml", func(t *testing.T, name, text, _ string) {
		expectFile(t, filepath.Join("testdata", "golden", name), mustRender(t, text).YAML())
	})
}

func expectFile(t *testing.T, file, content string) {
	t.Helper()
	g := NewWithT(t)
	if *update {
		g.Expect(os.WriteFile(file, []byte(content), 0o600)).To(Succeed())
	}
	stored, err := os.ReadFile(file)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(cmp.Diff(string(stored), content)).To(BeEmpty(), "if this is intended, run go test ./controllers/jaeger -update")
}
