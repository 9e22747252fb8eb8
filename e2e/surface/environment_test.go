package surface

import (
	"regexp"
	"testing"

	"github.com/usher-operator/usher/e2e/tools"
)

var (
	readsEnvironment = regexp.MustCompile(`\bos\.(Getenv|LookupEnv)\b`)
	quotedVariable   = regexp.MustCompile(`"([A-Z][A-Z0-9_]{3,})"`)
)

// environment lists the variables that are named in a source file that reads the environment.
// It finds those that have no flag, such as a password. The ones behind a flag are tried on the binary by commandLine.
func environment(t *testing.T, version tools.Version) []string {
	var sentences []string
	for _, source := range filesMatching(t, version.Tree, ".go", readsEnvironment) {
		for _, name := range quotedVariable.FindAllStringSubmatch(source, -1) {
			sentences = append(sentences, "$"+name[1]+" is read")
		}
	}
	return sentences
}
