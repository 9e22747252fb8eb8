//go:build linux

package node

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/tools"
)

// smallJVM suits a server that runs briefly and on few cores.
var smallJVM = []string{"-Xms512m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"}

// java returns a maker of commands that run in the server's folder, with the JAR files of a program of package tools.
func (s *Server) java(program string, args ...string) func(context.Context) *exec.Cmd {
	s.t.Helper()
	java, libraries := harness.Tool(s.t, tools.Java), filepath.Join(harness.Tool(s.t, program), "*")
	// Without the last option, Java writes into the machine's /tmp.
	options := []string{"-cp", libraries, "-Djava.io.tmpdir=" + s.dir, "-Duser.home=" + s.dir, "-XX:-UsePerfData"}
	return func(ctx context.Context) *exec.Cmd {
		cmd := exec.CommandContext(ctx, java, slices.Concat(smallJVM, options, args)...)
		cmd.Dir, cmd.Env = s.dir, []string{}
		return cmd
	}
}
