// Generate brings the kustomize bases and the Helm chart into line with the registered kinds and with Usher's version.
//
// It is the second step of make generate, and runs in the repository's root. The first step, hack/generate, writes
// the deepcopy functions. This one is a program of its own because it imports the kinds, which do not compile without them.
package main

import (
	"fmt"
	"os"

	"github.com/usher-operator/usher/cmd"
	"github.com/usher-operator/usher/internal/version"
)

func main() {
	g := generator{root: ".", kinds: cmd.RegisteredKinds(), version: version.Development}
	if err := g.run(); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

// generator writes the files of one checkout. Its methods take paths with slashes, relative to root.
type generator struct {
	root    string
	kinds   cmd.KindNames
	version string
}

func (g generator) run() error {
	// The chart's templates come last, because they are made from the bases.
	for _, step := range []func() error{
		g.checkKindFolders,
		g.writeDefaultBase,
		g.updateDeployment,
		g.updateCABundleRole,
		g.writeScopes,
		g.updateChartVersion,
		g.updateChartValues,
		g.writeTemplates,
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
