package install_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/tools"
	"github.com/usher-operator/usher/internal/version"
)

const registryUser, registryPassword = "releaser", "only-for-this-test"

// publisher runs make and helm against a registry of its own, on loopback. It sees none of the user's logins.
type publisher struct {
	t                      *testing.T
	helm, host, dist, home string
}

func newPublisher(t *testing.T) publisher {
	t.Helper()
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != registryUser || password != registryPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p := publisher{t: t, helm: harness.Tool(t, tools.Helm), host: server.Listener.Addr().String(), dist: t.TempDir(), home: t.TempDir()}
	// With an entry in its file of logins, Helm keeps further ones there too, and leaves the system's keychain alone.
	logins := []byte(`{"auths": {"` + p.host + `": {}}}`)
	NewWithT(t).Expect(os.WriteFile(filepath.Join(p.home, "logins.json"), logins, 0o600)).To(Succeed())
	return p
}

func (p publisher) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(p.t.Context(), program, args...)
	// The environment is made anew, so that no VERSION or MAKEFLAGS comes in from the make that runs the tests.
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "HELM_REGISTRY_CONFIG=" + filepath.Join(p.home, "logins.json")}
	return command
}

func (p publisher) repository() string { return "oci://" + p.host + "/charts" }

func (p publisher) runMake(args ...string) (cluster.Output, error) {
	return cluster.Run(p.command("make", slices.Concat(args, []string{
		"-C", inCheckout(p.t, "."), "HELM=" + p.helm, "DIST=" + p.dist, "CHART_REPOSITORY=" + p.repository(), "HELM_PUSH_FLAGS=--plain-http",
	})...))
}

func (p publisher) logIn() {
	login := p.command(p.helm, "registry", "login", p.host, "--plain-http", "--username", registryUser, "--password-stdin")
	login.Stdin = strings.NewReader(registryPassword)
	must(cluster.Run(login))(p.t)
}

func TestPushedChartIsPulledBackUnchanged(t *testing.T) {
	for name, c := range map[string]struct {
		args    []string
		version string
	}{
		"a release":                 {[]string{"VERSION=v1.2.3"}, "v1.2.3"},
		"the version of the source": {nil, version.Development},
	} {
		t.Run(name, func(t *testing.T) {
			g, p := NewWithT(t), newPublisher(t)
			p.logIn()
			must(p.runMake(append(c.args, "chart")...))(t)
			chartVersion := strings.TrimPrefix(c.version, "v")
			file := "usher-" + chartVersion + ".tgz"
			packaged := must(os.ReadFile(filepath.Join(p.dist, file)))(t)
			must(p.runMake(append(c.args, "push-chart")...))(t)

			pulled := t.TempDir()
			chart := []string{p.repository() + "/usher", "--version", chartVersion, "--plain-http"}
			must(cluster.Run(p.command(p.helm, slices.Concat([]string{"pull", "--destination", pulled}, chart)...)))(t)
			g.Expect(os.ReadFile(filepath.Join(pulled, file))).To(Equal(packaged))

			rendered := must(cluster.Run(p.command(p.helm, "template", "usher", filepath.Join(pulled, file), "-n", "operators")))(t)
			fromCheckout := must(helmTemplate(t, "-n", "operators", "--set=image.tag="+c.version))(t)
			g.Expect(rendered.Stdout).To(BeComparableTo(fromCheckout.Stdout))
		})
	}
}

func TestPushingTheChartFailsWithoutAPackageOrALogin(t *testing.T) {
	g, p := NewWithT(t), newPublisher(t)
	_, err := p.runMake("push-chart", "VERSION=v1.2.3")
	g.Expect(err).To(MatchError(ContainSubstring("run make chart VERSION=v1.2.3 first")))
	_, err = p.runMake("chart", "push-chart")
	g.Expect(err).To(MatchError(MatchRegexp(`(?s)\nError: .*(credential|401)`)))
}
