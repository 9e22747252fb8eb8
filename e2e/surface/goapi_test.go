package surface

import (
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/usher-operator/usher/e2e/tools"
)

// incompatibleGoChanges lists the changes under api/ that could stop another program from compiling.
func incompatibleGoChanges(t *testing.T, older, newer tools.Version) []string {
	var changes []string
	for _, change := range apidiff.ModuleChanges(goAPI(t, older), goAPI(t, newer)).Changes {
		if !change.Compatible {
			changes = append(changes, change.Message)
		}
	}
	return changes
}

func goAPI(t *testing.T, version tools.Version) *apidiff.Module {
	api := &apidiff.Module{}
	for _, pkg := range loadPackages(t, version.Tree, 0, "./api/...") {
		root, _, _ := strings.Cut(pkg.PkgPath, "/api/")
		api.Path, api.Packages = root+"/api", append(api.Packages, pkg.Types)
	}
	return api
}
