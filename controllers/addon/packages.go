package addon

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"github.com/spf13/pflag"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/addon/manifest"
	"github.com/usher-operator/usher/internal/addon/repository"
)

// packages gives access to the repository that --addon-repo names. It opens the repository on first
// use, when the flags have been read.
type packages struct {
	address repository.Address
	options repository.Options
	open    func() *repository.Repository
}

func newPackages() *packages {
	p := &packages{options: repository.Options{
		Timeout: 30 * time.Second,
		Refresh: time.Minute,
		// The credentials come from the environment, so that they do not show in the pod's arguments.
		Username: os.Getenv("USHER_ADDON_REPO_USERNAME"),
		Password: os.Getenv("USHER_ADDON_REPO_PASSWORD"),
	}}
	p.open = sync.OnceValue(func() *repository.Repository { return p.address.Open(p.options) })
	return p
}

func (p *packages) bind(flags *pflag.FlagSet) {
	flags.Var(&p.address, "addon-repo", "where Addon packages are: a folder, https://HOST/PATH or git::https://HOST/REPO.git[//FOLDER][?ref=REF]")
	flags.DurationVar(&p.options.Timeout, "addon-repo-timeout", p.options.Timeout, "time limit of one fetch from --addon-repo")
	flags.DurationVar(&p.options.Refresh, "addon-repo-refresh", p.options.Refresh, "how long an answer from --addon-repo is reused")
}

// load returns the package's files and their version.
func (p *packages) load(ctx context.Context, source addonv1.PackageSource, offline bool) ([]manifest.File, string, error) {
	repo := p.open()
	switch {
	case repo == nil && offline:
		return nil, "", plan.Wait(addonv1.ReasonSourceNotFound, "package %q needs a repository: give one with --addon-repo", source.Name)
	case repo == nil:
		return nil, "", plan.Stall(addonv1.ReasonSourceNotFound, "package %q needs a repository: ask an administrator to start Usher with --addon-repo", source.Name)
	}
	loaded, err := repo.Load(ctx, source.Name, cmp.Or(source.Channel, repository.DefaultChannel), source.Version)
	switch {
	case errors.Is(err, repository.ErrNotFound):
		return nil, "", plan.Wait(addonv1.ReasonSourceNotFound, "%v", err)
	case errors.Is(err, repository.ErrInvalid):
		return nil, "", plan.Stall(addonv1.ReasonInvalidManifests, "%v", err)
	case err != nil:
		return nil, "", plan.Wait(addonv1.ReasonSourceUnavailable, "%v", err)
	}
	return loaded.Files, loaded.Version, nil
}
