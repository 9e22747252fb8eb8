package repository_test

import (
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/addon/repository"
)

// uncached are options with which a repository asks its server every time.
var uncached = repository.Options{Timeout: time.Minute}

func write(t *testing.T, root string, files map[string]string) string {
	t.Helper()
	g := NewWithT(t)
	for name, text := range files {
		g.Expect(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(root, name), []byte(text), 0o644)).To(Succeed())
	}
	return root
}

func layout(t *testing.T, root string) string {
	t.Helper()
	return write(t, root, map[string]string{
		"stable":                             "manifests:\n- {name: web, version: 1.9.0}\n- {name: web, version: 1.10.0}\n",
		"packages/web/1.9.0/manifest.yaml":   "old",
		"packages/web/1.10.0/manifest.yaml":  "new",
		"packages/web/1.10.0/README.md":      "no manifest",
		"packages/web/1.10.0/more/deep.yaml": "too deep",
		"packages/web/blank/manifest.yaml":   "",
	})
}

func open(t *testing.T, text string, options repository.Options) *repository.Repository {
	t.Helper()
	var address repository.Address
	NewWithT(t).Expect(address.Set(text)).To(Succeed())
	return address.Open(options)
}

// load returns the version and the text of package web.
func load(t *testing.T, repo *repository.Repository, version string) (string, error) {
	t.Helper()
	loaded, err := repo.Load(t.Context(), "web", "stable", version)
	words := []string{loaded.Version}
	for _, file := range loaded.Files {
		words = append(words, string(file.Text))
	}
	return strings.Join(words, " "), err
}

type server struct {
	*httptest.Server
	gets, posts atomic.Int32
}

// serve starts a TLS server that the default transport trusts until the test ends.
func serve(t *testing.T, handler http.Handler) *server {
	t.Helper()
	s := &server{}
	s.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			s.posts.Add(1)
		} else {
			s.gets.Add(1)
		}
		handler.ServeHTTP(w, r)
	}))
	transport := http.DefaultTransport.(*http.Transport)
	transport.TLSClientConfig = s.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
	t.Cleanup(func() {
		s.Close()
		transport.TLSClientConfig = nil
	})
	return s
}

func git(t *testing.T, folder string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	output, err := command.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), "git %v: %s", args, output)
	return strings.TrimSpace(string(output))
}

func commit(t *testing.T, folder string) {
	t.Helper()
	git(t, folder, "add", ".")
	git(t, folder, "commit", "--message", "Change")
}

// newGitRepository makes a git repository that has the channels and packages in its folder addons.
func newGitRepository(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "repo.git")
	layout(t, filepath.Join(folder, "addons"))
	git(t, folder, "init", "--initial-branch", "trunk")
	commit(t, folder)
	return folder
}

// gitBackend is git's own HTTP server, which has the repository at /repo.git.
func gitBackend(t *testing.T, folder string) http.Handler {
	t.Helper()
	return &cgi.Handler{
		Path:   filepath.Join(git(t, folder, "--exec-path"), "git-http-backend"),
		Env:    []string{"GIT_PROJECT_ROOT=" + filepath.Dir(folder), "GIT_HTTP_EXPORT_ALL=1"},
		Stderr: io.Discard,
	}
}
