package cmd_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const projectRoot = ".."

var (
	project     = os.DirFS(projectRoot)
	fencedBlock = regexp.MustCompile("(?ms)^( *)```(\\w*)[^\n]*\n(.*?)^ *```")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// page is one Markdown file of the manual.
type page struct {
	name string
	// prose is the text outside the blocks.
	prose  string
	blocks []block
}

type block struct{ place, language, text string }

// filesBelow reads the files with an extension at any depth of a folder.
func filesBelow(t *testing.T, folder, extension string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(project, folder, func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == extension {
			files[name] = readFile(t, name)
		}
		return err
	})
	NewWithT(t).Expect(files, err).NotTo(BeEmpty())
	return files
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(project, name)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// manual returns the pages at the top of the project and below docs.
func manual(t *testing.T) []page {
	t.Helper()
	top, err := fs.Glob(project, "*.md")
	NewWithT(t).Expect(top, err).To(ContainElement("README.md"))
	var pages []page
	for _, name := range top {
		pages = append(pages, parsePage(name, readFile(t, name)))
	}
	for name, text := range filesBelow(t, "docs", ".md") {
		pages = append(pages, parsePage(name, text))
	}
	return pages
}

func parsePage(name, text string) page {
	p := page{name: name, prose: fencedBlock.ReplaceAllString(text, "")}
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(text, -1) {
		indent, language, content := text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]]
		p.blocks = append(p.blocks, block{
			place:    fmt.Sprintf("%s:%d", name, strings.Count(text[:at[0]], "\n")+1),
			language: language,
			text:     strings.ReplaceAll("\n"+content, "\n"+indent, "\n")[1:],
		})
	}
	return p
}

// anchors spells the headings as GitHub does.
func (p page) anchors() []string {
	var anchors []string
	seen := map[string]int{}
	for _, title := range firstGroups(heading, p.prose) {
		anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
		if seen[anchor]++; seen[anchor] > 1 {
			anchor = fmt.Sprint(anchor, "-", seen[anchor]-1)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

// code returns the text of every code span, and of every block that may hold commands.
func (p page) code() string {
	code := firstGroups(codeSpan, strings.NewReplacer(`\|`, "|", "\n", " ").Replace(p.prose))
	for _, b := range p.blocks {
		if b.isShell() {
			code = append(code, b.text)
		} else if b.language == "console" {
			for _, step := range b.steps() {
				code = append(code, step.command)
			}
		}
	}
	return strings.Join(code, "\n")
}

func (b block) isYAML() bool {
	return b.language == "yaml" || b.language == "yml"
}

func (b block) isShell() bool {
	return b.language == "sh" || b.language == "bash" || b.language == "shell" || b.language == ""
}

// step is a command of a console block, and the output that is shown for it.
type step struct{ command, output string }

func (b block) steps() []step {
	var steps []step
	for _, text := range strings.Split("\n"+strings.ReplaceAll(b.text, "\\\n", ""), "\n$ ")[1:] {
		command, output, _ := strings.Cut(text, "\n")
		steps = append(steps, step{command, strings.TrimSpace(output)})
	}
	return steps
}

// invocations returns the arguments of each call of a program in some lines of shell.
func invocations(program, script string) [][]string {
	call := regexp.MustCompile(`(?m)(?:^|[|&;(]) *(?:\w+=\S* +)*(?:\S*bin/)?` + program + ` +((?:'[^'\n]*'|"[^"\n]*"|[^|&;)>#\n])+)`)
	word := regexp.MustCompile(`((?:'[^']*'|"[^"]*"|\S)+)`)
	var calls [][]string
	for _, line := range firstGroups(call, strings.ReplaceAll(script, "\\\n", "")) {
		args := firstGroups(word, line)
		for i := range args {
			args[i] = strings.NewReplacer(`'`, "", `"`, "").Replace(args[i])
		}
		if len(args) > 0 {
			calls = append(calls, args)
		}
	}
	return calls
}

func firstGroups(pattern *regexp.Regexp, text string) []string {
	var groups []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}
