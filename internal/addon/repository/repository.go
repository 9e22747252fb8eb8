// Package repository reads Addon packages from a folder, an HTTPS address or a git repository.
//
// A repository has one file for each channel at its root, and the manifests
// of each package in packages/NAME/VERSION/.
package repository

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/usher-operator/usher/internal/addon/manifest"
)

// DefaultChannel is followed by a package that names neither a channel nor a version.
const DefaultChannel = "stable"

var (
	// ErrNotFound is the cause when the repository answered, but lacks the channel, package or version.
	ErrNotFound = errors.New("not found")
	// ErrInvalid is the cause when what the repository holds is malformed or too large.
	ErrInvalid = errors.New("invalid")
)

// faultError is an error that wraps ErrNotFound or ErrInvalid without repeating its text.
type faultError struct {
	cause   error
	message string
}

func (f *faultError) Error() string { return f.message }
func (f *faultError) Unwrap() error { return f.cause }

func fault(cause error, format string, args ...any) error {
	return &faultError{cause, fmt.Sprintf(format, args...)}
}

// Options bound the work of a Repository.
type Options struct {
	// Timeout limits one fetch.
	Timeout time.Duration
	// Refresh is how long the answer of a remote repository is reused.
	Refresh time.Duration
	// Username and Password, if set, are sent to a remote repository as basic authentication.
	Username, Password string
}

// store is one kind of repository. It returns fs.ErrNotExist for a file or folder that it lacks.
type store interface {
	file(ctx context.Context, name string) ([]byte, error)
	// manifests returns the files of one version of a package, sorted by name.
	manifests(ctx context.Context, folder string) ([]manifest.File, error)
}

// Repository loads packages. It is safe for concurrent use.
type Repository struct {
	store store
}

// Package is one version of a package. Callers must not change its files, which a cache may share.
type Package struct {
	Version string
	Files   []manifest.File
}

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._+-]{0,127}$`) })

// ValidName reports whether a channel, package or version may have this name.
// Such a name is one step of a path, and so cannot lead out of the repository.
func ValidName(name string) bool {
	return namePattern().MatchString(name)
}

// Load returns a version of a package or, if version is empty, the highest that the channel lists.
func (r *Repository) Load(ctx context.Context, name, channel, version string) (Package, error) {
	if version == "" {
		var err error
		if version, err = r.resolve(ctx, name, channel); err != nil {
			return Package{}, err
		}
	}
	if !ValidName(name) || !ValidName(version) {
		return Package{}, fault(ErrInvalid, "package %q, version %.130q: names may hold only letters, digits and . _ + -", name, version)
	}
	folder := path.Join("packages", name, version)
	files, err := r.store.manifests(ctx, folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Package{}, fault(ErrNotFound, "the repository has no manifests in %s/: check the package's name and version", folder)
	case err != nil:
		return Package{}, err
	case !slices.ContainsFunc(files, func(file manifest.File) bool { return len(file.Text) > 0 }):
		// This is more likely an upload under way than a wish to prune everything.
		return Package{}, fault(ErrInvalid, "%s/ has no .yaml, .yml or .json file with any text in it", folder)
	}
	return Package{Version: version, Files: files}, nil
}

func (r *Repository) resolve(ctx context.Context, name, channel string) (string, error) {
	if !ValidName(channel) {
		return "", fault(ErrInvalid, "channel %q: names may hold only letters, digits and . _ + -", channel)
	}
	text, err := r.store.file(ctx, channel)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault(ErrNotFound, "the repository has no channel %q: check its name, or give a version", channel)
	} else if err != nil {
		return "", err
	}
	return highestVersion(text, channel, name)
}

func tooLarge(name string) error {
	return fault(ErrInvalid, "%s passes the limit of 32 MiB for one Addon: split the package", name)
}
