package repository_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/addon/repository"
)

// remotes runs a test against a web server and a git server, each behind the given front.
func remotes(t *testing.T, front func(http.Handler) http.HandlerFunc, test func(t *testing.T, s *server, address string)) {
	t.Helper()
	t.Run("https", func(t *testing.T) {
		s := serve(t, front(http.FileServer(http.Dir(layout(t, t.TempDir())))))
		test(t, s, s.URL)
	})
	t.Run("git", func(t *testing.T) {
		s := serve(t, front(gitBackend(t, newGitRepository(t))))
		test(t, s, s.URL+"/repo.git//addons")
	})
}

func TestAnswersAndFailuresAreReused(t *testing.T) {
	var down atomic.Bool
	remotes(t, func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if down.Load() {
				http.Error(w, "a long page", http.StatusBadGateway)
				return
			}
			next.ServeHTTP(w, r)
		}
	}, func(t *testing.T, s *server, address string) {
		g := NewWithT(t)
		options := repository.Options{Timeout: time.Minute, Refresh: time.Hour}
		down.Store(true)
		failing := open(t, address, options)
		for range 3 {
			_, err := load(t, failing, "")
			g.Expect(err).To(And(MatchError(HaveSuffix("the server answered 502 Bad Gateway")), Not(MatchError(repository.ErrNotFound))))
		}
		g.Expect(s.gets.Load()).To(BeEquivalentTo(1))

		down.Store(false)
		working := open(t, address, options)
		g.Expect(load(t, working, "")).To(Equal("1.10.0 new"))
		down.Store(true)
		g.Expect(load(t, working, "")).To(Equal("1.10.0 new"))
	})
}

func TestAServerThatStopsAnsweringTimesOut(t *testing.T) {
	remotes(t, func(http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}, func(t *testing.T, _ *server, address string) {
		_, err := load(t, open(t, address, repository.Options{Timeout: 200 * time.Millisecond}), "")
		NewWithT(t).Expect(err).To(MatchError(HavePrefix("no complete answer within 200ms")))
	})
}

func TestCredentialsAreSentButNeverShown(t *testing.T) {
	remotes(t, func(next http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "right" {
				http.Error(w, "refused "+password, http.StatusUnauthorized)
				return
			}
			next.ServeHTTP(w, r)
		}
	}, func(t *testing.T, _ *server, address string) {
		g := NewWithT(t)
		g.Expect(load(t, open(t, address, repository.Options{Timeout: time.Minute, Password: "right"}), "")).To(Equal("1.10.0 new"))
		_, err := load(t, open(t, strings.Replace(address, "://", "://me:hunter2@", 1), uncached), "")
		g.Expect(err).To(MatchError(And(MatchRegexp("401|authentication required"), Not(ContainSubstring("hunter2")))))
	})
}

func TestARedirectToPlainHTTPIsRefused(t *testing.T) {
	var reached atomic.Bool
	plain := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	t.Cleanup(plain.Close)
	remotes(t, func(http.Handler) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, plain.URL+r.URL.RequestURI(), http.StatusFound)
		}
	}, func(t *testing.T, _ *server, address string) {
		g := NewWithT(t)
		_, err := load(t, open(t, address, uncached), "")
		g.Expect(err).To(MatchError(ContainSubstring("redirect")))
		g.Expect(reached.Load()).To(BeFalse())
	})
}

func TestAnEndlessPageIsCutOff(t *testing.T) {
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for chunk := make([]byte, 1<<20); ; {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	}))
	_, err := load(t, open(t, s.URL, uncached), "1")
	NewWithT(t).Expect(err).To(And(MatchError(repository.ErrInvalid), MatchError(ContainSubstring("limit of 32 MiB"))))
}

func TestAnUnchangedPageIsNotSentAgain(t *testing.T) {
	g := NewWithT(t)
	var sent atomic.Int32
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("ETag", `"one"`); r.Header.Get("If-None-Match") == `"one"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		sent.Add(1)
		_, _ = io.WriteString(w, "text")
	}))
	repo := open(t, s.URL, uncached)
	for range 3 {
		g.Expect(load(t, repo, "1")).To(Equal("1 text"))
	}
	g.Expect([]int32{s.gets.Load(), sent.Load()}).To(Equal([]int32{3, 1}))
}

func TestGitFetchesOnlyWhenItsRefHasMoved(t *testing.T) {
	g := NewWithT(t)
	folder := newGitRepository(t)
	first := git(t, folder, "rev-parse", "HEAD")
	git(t, folder, "tag", "--annotate", "--message", "Release", "v1")
	git(t, folder, "branch", "held")
	s := serve(t, gitBackend(t, folder))
	address := "git::" + s.URL + "/repo.git//addons"
	repo := open(t, address, uncached)
	for range 2 {
		g.Expect(load(t, repo, "")).To(Equal("1.10.0 new"))
	}
	g.Expect(s.posts.Load()).To(BeEquivalentTo(1))

	write(t, folder, map[string]string{"addons/packages/web/1.10.0/second.yaml": "more"})
	commit(t, folder)
	g.Expect(load(t, repo, "")).To(Equal("1.10.0 new more"))
	for _, ref := range []string{"v1", "held", first} {
		g.Expect(load(t, open(t, address+"?ref="+ref, uncached), "")).To(Equal("1.10.0 new"), ref)
	}
	_, err := load(t, open(t, address+"?ref=absent", uncached), "")
	g.Expect(err).To(MatchError(ContainSubstring(`no branch or tag "absent"`)))
}

func TestGitRefusesLinksAndACommitPastTheLimit(t *testing.T) {
	g := NewWithT(t)
	folder := newGitRepository(t)
	g.Expect(os.Symlink("../1.10.0/manifest.yaml", filepath.Join(folder, "addons/packages/web/1.9.0/link.yaml"))).To(Succeed())
	commit(t, folder)
	repo := open(t, serve(t, gitBackend(t, folder)).URL+"/repo.git//addons", uncached)
	_, err := load(t, repo, "1.9.0")
	g.Expect(err).To(MatchError(ContainSubstring("symbolic link")))

	write(t, folder, map[string]string{"large": ""})
	g.Expect(os.Truncate(filepath.Join(folder, "large"), 64<<20)).To(Succeed())
	commit(t, folder)
	_, err = load(t, repo, "")
	g.Expect(err).To(And(MatchError(repository.ErrInvalid), MatchError(ContainSubstring("limit of 64 MiB"))))
}
