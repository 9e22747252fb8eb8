package repository_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/addon/manifest"
	"github.com/usher-operator/usher/internal/addon/repository"
)

func TestEveryKindOfRepositoryGivesTheSameAnswers(t *testing.T) {
	for name, address := range map[string]func(t *testing.T) string{
		"folder": func(t *testing.T) string { return layout(t, t.TempDir()) },
		"https": func(t *testing.T) string {
			return serve(t, http.StripPrefix("/addons", http.FileServer(http.Dir(layout(t, t.TempDir()))))).URL + "/addons/"
		},
		"git": func(t *testing.T) string {
			return serve(t, gitBackend(t, newGitRepository(t))).URL + "/repo.git//addons"
		},
		"local git": func(t *testing.T) string { return "git::file://" + newGitRepository(t) + "//addons" },
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			repo := open(t, address(t), uncached)
			t.Setenv("PATH", "")

			g.Expect(load(t, repo, "")).To(Equal("1.10.0 new"))
			g.Expect(load(t, repo, "1.9.0")).To(Equal("1.9.0 old"))
			for version, want := range map[string]error{"2.0.0": repository.ErrNotFound, "blank": repository.ErrInvalid, "../web/1.9.0": repository.ErrInvalid} {
				_, err := load(t, repo, version)
				g.Expect(err).To(MatchError(want), version)
			}
			_, err := repo.Load(t.Context(), "web", "beta", "")
			g.Expect(err).To(And(MatchError(repository.ErrNotFound), MatchError(ContainSubstring(`no channel "beta"`))))
		})
	}
}

func TestAChannelGivesItsHighestVersionOfThePackage(t *testing.T) {
	for name, c := range map[string]struct{ channel, want string }{
		"unquoted numbers":       {"manifests: [{version: 1.10}, {version: 1.9}]", "^packages/web/1.10/"},
		"named beats unnamed":    {"manifests: [{version: 9.0.0}, {name: web, version: v1.0.0}, {name: db, version: 8.0.0}]", "^packages/web/v1.0.0/"},
		"release beats the rest": {"manifests: [{version: latest}, {version: 2.0.0}, {version: 2.0.0-rc.1}]", "^packages/web/2.0.0/"},
		"CRLF and BOM":           {"\uFEFFmanifests:\r\n- version: 3.0.0\r\n", "^packages/web/3.0.0/"},
		"misspelt package":       {"manifests: [{name: webb, version: 1.0.0}]", `did you mean "webb"`},
		"version that is a path": {"manifests: [{version: ../db}]", "names may hold only"},
		"no channel file":        {"<html>", "must be YAML with a list"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := load(t, open(t, write(t, t.TempDir(), map[string]string{"stable": c.channel}), uncached), "")
			NewWithT(t).Expect(strings.TrimPrefix(fmt.Sprint(err), "the repository has no manifests in ")).To(MatchRegexp(c.want))
		})
	}
}

func TestAFolderGivesEveryManifestUpToTheLimit(t *testing.T) {
	g := NewWithT(t)
	root := write(t, t.TempDir(), map[string]string{"packages/web/1/b.JSON": "b", "packages/web/1/.hidden.yaml": "x", "..data/a": "a"})
	g.Expect(os.Symlink("../../../..data/a", filepath.Join(root, "packages/web/1/a.yml"))).To(Succeed())
	repo := open(t, root, uncached)
	g.Expect(load(t, repo, "1")).To(Equal("1 a b"))

	g.Expect(os.Truncate(filepath.Join(root, "packages/web/1/b.JSON"), manifest.MaxBytes)).To(Succeed())
	_, err := load(t, repo, "1")
	g.Expect(err).To(MatchError(ContainSubstring("limit of 32 MiB")))
}

func TestAddressesAreCheckedWithoutBeingFetched(t *testing.T) {
	g := NewWithT(t)
	for text, want := range map[string]string{
		"http://example.com/addons":          "plain http is for loopback",
		"ftp://example.com":                  "use https://",
		"git@example.com:team/addons.git":    "SSH is not supported",
		"https://example.com/addons?ref=v1":  "only a git address",
		"https://example.com/a.git?branch=x": "only ?ref=",
	} {
		g.Expect(new(repository.Address).Set(text)).To(MatchError(ContainSubstring(want)), text)
	}
	var address repository.Address
	g.Expect(address.Open(uncached)).To(BeNil())
	g.Expect(address.Set("git::https://me:hunter2@example.com/addons//stable?ref=v1")).To(Succeed())
	g.Expect(address.String()).To(Equal("https://example.com/addons"))
}

func TestAnAbsentFolderIsNotTakenForAnAbsentPackage(t *testing.T) {
	_, err := load(t, open(t, filepath.Join(t.TempDir(), "absent"), uncached), "1.0.0")
	NewWithT(t).Expect(err).To(And(MatchError(ContainSubstring("is not a folder")), Not(MatchError(repository.ErrNotFound))))
}
