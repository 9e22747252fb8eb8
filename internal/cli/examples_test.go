package cli_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

var (
	yamlBlock = regexp.MustCompile("(?ms)^( *)```ya?ml\n(.*?)^ *```")
	// A complete example has a type and a name. Any other block is a fragment.
	completeExample = regexp.MustCompile(`(?ms)^apiVersion:.*^metadata:`)
)

// collectExamples returns the files of examples/ and the complete YAML blocks of the manual, by place.
func collectExamples(project fs.FS) (map[string]string, error) {
	examples := map[string]string{}
	err := fs.WalkDir(project, ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		if err != nil || entry.IsDir() && top != "." && top != "docs" && top != "examples" {
			return cmp.Or(err, fs.SkipDir)
		}
		page := path.Ext(name) == ".md"
		if !page && (top != "examples" || path.Ext(name) != ".yaml") {
			return nil
		}
		content, err := fs.ReadFile(project, name)
		text := string(content)
		if !page {
			examples[name] = text
			return err
		}
		for _, at := range yamlBlock.FindAllStringSubmatchIndex(text, -1) {
			indent, block := text[at[2]:at[3]], text[at[4]:at[5]]
			if block = strings.ReplaceAll("\n"+block, "\n"+indent, "\n")[1:]; completeExample.MatchString(block) {
				examples[fmt.Sprintf("%s:%d", name, strings.Count(text[:at[4]], "\n")+1)] = block
			}
		}
		return err
	})
	return examples, err
}

// An example may start with "# invalid" or "# platform: openshift".
func TestEveryExampleValidatesAndRenders(t *testing.T) {
	examples, err := collectExamples(os.DirFS("../.."))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	NewWithT(t).Expect(examples).To(And(HaveKey(HavePrefix("examples/")), HaveKey(HavePrefix("docs/"))))

	for place, text := range examples {
		t.Run(place, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			platform := "kubernetes"
			if strings.Contains(text, "# platform: openshift") {
				platform = "openshift"
			}
			if strings.HasPrefix(text, "# invalid") {
				g.Expect(runOffline(text, "validate", "--platform", platform, "-f", "-").status).To(Equal(1))
				return
			}
			got := runOffline(text, "render", "--platform", platform, "-f", "-")
			// An Addon may name a source that is not part of the example.
			if got.status != 0 && strings.Contains(text, "kind: Addon") {
				g.Expect(got.stderr).To(ContainSubstring("needs more than these files"))
				got = runOffline(text, "validate", "--platform", platform, "-f", "-")
			}
			g.Expect(got.status).To(BeZero(), got.stderr)
		})
	}
}
