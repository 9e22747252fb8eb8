// Package version says which build of Usher is running.
package version

import (
	"runtime/debug"
	"strings"
)

// Development is the version of a build that no release stamped. This is the only place where it is written by hand:
// make reads it from here, and make generate copies it into the manager's Deployment and the chart.
const Development = "v0.1.0-dev"

// stamped is set by the linker in release builds.
var stamped string

// String returns Usher's semantic version, with its leading v.
func String() string {
	if stamped != "" {
		return stamped
	}
	// Go records the module's version in the binary. Without a tag in the history, that is the pseudo-version v0.0.0-…,
	// which would fail every check for a minimum version.
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasPrefix(info.Main.Version, "v0.0.0-") {
		return info.Main.Version
	}
	return Development
}
