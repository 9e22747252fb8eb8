package tools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// ReleasedCommit is the last release. The upgrade and surface tests compare the checkout with it.
const ReleasedCommit = "d0ce31936d11a07f5ee30d8ed437c8db940b1f01"

// Version is one version of Usher.
type Version struct {
	// Tree is the top folder of its source.
	Tree string
	// Binary is the usher program.
	Binary string
}

// Checkout returns the version under test.
func Checkout(ctx context.Context) (Version, error) {
	root, err := Root()
	if err != nil {
		return Version{}, err
	}
	binary, err := Usher(ctx)
	return Version{Tree: root, Binary: binary}, err
}

// Release returns the last release. The first call takes it out of the checkout's git history and builds it in the cache.
func Release(ctx context.Context) (Version, error) {
	root, err := Root()
	if err != nil {
		return Version{}, err
	}
	in := func(dir string) Version {
		return Version{Tree: filepath.Join(dir, "tree"), Binary: filepath.Join(dir, "usher")}
	}
	dir, err := cached(ctx, "release", []byte(ReleasedCommit), func(dir string) error {
		release := in(dir)
		if err := exportCommit(ctx, root, ReleasedCommit, release.Tree); err != nil {
			return err
		}
		// The cache may lie inside some other git repository, whose state must not become the binary's version.
		build := goCommand(ctx, release.Tree, "build", "-v", "-buildvcs=false", "-ldflags=-s -w", "-o", release.Binary, ".")
		return runWithProgress("building the last release, once", build)
	})
	return in(dir), err
}

// exportCommit writes the files of a commit into a new folder.
func exportCommit(ctx context.Context, repository, commit, target string) error {
	if output, err := exec.CommandContext(ctx, "git", "-C", repository, "cat-file", "-e", commit+"^{commit}").CombinedOutput(); err != nil {
		return fmt.Errorf("the released commit %s is not in the git history of %s: use a full clone, or run `git fetch --unshallow` in a shallow one (%w)\n%s",
			commit, repository, err, output)
	}
	if err := os.MkdirAll(target, 0o750); err != nil {
		return err
	}
	archive := target + ".tar"
	for _, cmd := range []*exec.Cmd{
		exec.CommandContext(ctx, "git", "-C", repository, "archive", "--output="+archive, commit),
		exec.CommandContext(ctx, "tar", "-x", "-f", archive, "-C", target),
	} {
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, output)
		}
	}
	return os.Remove(archive)
}
