// Package version says which build of Usher is running.
package version

import (
	"runtime/debug"
	"strings"
)

// Development is the version of a build that no release stamped.
const Development = "v0.1.0-dev"

// stamped is set by the linker in release builds.
var stamped string

// String returns Usher's semantic version, with its leading v.
func String() string {
	if stamped != "" {
		return stamped
	}
	// An untagged commit has the pseudo-version v0.0.0-…, which would fail every minimum-version check.
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasPrefix(info.Main.Version, "v0.0.0-") {
		return info.Main.Version
	}
	return Development
}
