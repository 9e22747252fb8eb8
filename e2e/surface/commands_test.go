package surface

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/tools"
)

// These match parts of the help that cobra prints.
var (
	commandList = regexp.MustCompile(`(?s)\nAvailable Commands:\n(.*?)\n\n`)
	flagLists   = regexp.MustCompile(`(?s)\nFlags:\n.*`)
	// flagLine yields the shorthand, the name, the type and the description.
	flagLine        = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)(?: (\S+))? {2,}(.*)$`)
	variableMention = regexp.MustCompile(`\$([A-Z][A-Z0-9_]+)`)
)

// commandLine describes every command and flag, by asking the binary for its help.
func commandLine(t *testing.T, version tools.Version) []string {
	return command{t: t, binary: version.Binary}.describe()
}

// command is a binary, or one of its subcommands.
type command struct {
	t      *testing.T
	binary string
	words  []string
}

func (c command) describe() []string {
	name := strings.Join(append([]string{"usher"}, c.words...), " ")
	sentences := []string{name + " is a command"}
	help := c.help()
	for _, flag := range flagLine.FindAllStringSubmatch(flagLists.FindString(help), -1) {
		for _, property := range c.describeFlag(flag[1], flag[2], flag[3], flag[4]) {
			sentences = append(sentences, fmt.Sprintf("%s %s %s", name, flag[2], property))
		}
	}
	if list := commandList.FindStringSubmatch(help); list != nil {
		for line := range strings.Lines(list[1]) {
			sub := command{t: c.t, binary: c.binary, words: append(slices.Clone(c.words), strings.Fields(line)[0])}
			sentences = append(sentences, sub.describe()...)
		}
	}
	return sentences
}

func (c command) describeFlag(shorthand, name, valueType, description string) []string {
	// Every command has this flag, so it would only repeat that a command is gone.
	if name == "--help" {
		return nil
	}
	properties := []string{"takes " + cmp.Or(valueType, "no value")}
	if shorthand != "" {
		properties = append(properties, "has the shorthand "+shorthand)
	}
	// A placeholder such as PATH hides whether the flag is a list. Shell completion tells: it offers only a list again.
	if valueType != "" && valueType == strings.ToUpper(valueType) {
		offered := c.run(nil, slices.Concat([]string{"__complete"}, c.words, []string{name + "=x", name}))
		if strings.Contains(offered, name+"\t") {
			properties = append(properties, "may be repeated")
		}
	}
	// That the help mentions a variable is not enough: its value must show up as the flag's default.
	for _, mention := range variableMention.FindAllStringSubmatch(description, -1) {
		const value = "from-the-environment"
		if regexp.MustCompile(name + ` .*\(default "` + value + `"\)`).MatchString(c.help(mention[1] + "=" + value)) {
			properties = append(properties, "defaults to "+mention[0])
		}
	}
	return properties
}

func (c command) help(env ...string) string {
	return c.run(env, append(slices.Clone(c.words), "--help"))
}

// run gives the binary no variable but those in env, and returns its standard output.
func (c command) run(env, args []string) string {
	c.t.Helper()
	cmd := exec.CommandContext(c.t.Context(), c.binary, args...)
	cmd.Env = append([]string{}, env...)
	output, err := cluster.Run(cmd)
	NewWithT(c.t).Expect(err).NotTo(HaveOccurred())
	return output.Stdout
}
