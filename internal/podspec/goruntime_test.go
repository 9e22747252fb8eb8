package podspec_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/usher-operator/usher/internal/podspec"
)

// The test's own binary is a Go program, so starting it again shows what the runtime makes of a variable.
func TestAVariableIsRefusedExactlyIfGoDoesNotStartWithIt(t *testing.T) {
	for _, variable := range []string{
		"GOMEMLIMIT=", "GOMEMLIMIT=off", "GOMEMLIMIT=OFF", "GOMEMLIMIT=536870912", "GOMEMLIMIT=536870912B", "GOMEMLIMIT=+512MiB", "GOMEMLIMIT=1TiB",
		"GOMEMLIMIT=512Mi", "GOMEMLIMIT=512MB", "GOMEMLIMIT=512M", "GOMEMLIMIT=512mib", "GOMEMLIMIT=1.5GiB", "GOMEMLIMIT=512 MiB", "GOMEMLIMIT=-1",
		"GOMEMLIMIT=MiB", "GOMEMLIMIT=80%", "GOMEMLIMIT=8388607TiB", "GOMEMLIMIT=8388608TiB",
		"GOMAXPROCS=64", "GOMAXPROCS=500m", "GOMAXPROCS=0", "GOMAXPROCS=99999999999", "GOGC=80%", "GOTRACEBACK=everything",
		"GODEBUG=cgocheck=1,nonsense", "GODEBUG=cgocheck=2", "GODEBUG=cgocheck=2,cgocheck=0", "GODEBUG=fips140=off", "GODEBUG=fips140=true",
	} {
		program := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
		program.Env = []string{variable}
		name, value, _ := strings.Cut(variable, "=")
		if problem, err := podspec.GoRuntimeProblem(name, value), program.Run(); (problem == "") != (err == nil) {
			t.Errorf("%s: Usher says %q, and the program ends with %v", variable, problem, err)
		}
	}
}
