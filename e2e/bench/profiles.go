package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/usher-operator/usher/e2e/operator"
)

const pprofAddress = "127.0.0.1:16060"

// startProfiles profiles the API server, and Usher too if it runs. Each profile lasts longer than the work that it
// covers, so that one can be subtracted from another.
func (b *bench) startProfiles(ctx context.Context, phase string, jaegers int) (finish func() error) {
	if b.profiles == "" {
		return func() error { return nil }
	}
	save := func(name string, profile []byte, err error) error {
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(b.profiles, fmt.Sprintf("%s-%s-%d.prof", name, phase, jaegers)), profile, 0o600)
	}
	ofUsher := func(name, query string) error {
		if b.replica == nil {
			return nil
		}
		profile, err := operator.Fetch(ctx, "http://"+pprofAddress+"/debug/pprof/"+query)
		return save(name, profile, err)
	}
	seconds := strconv.Itoa(2 + jaegers/10)

	var running errgroup.Group
	running.Go(func() error { return ofUsher("usher", "profile?seconds="+seconds) })
	running.Go(func() error {
		profile, err := b.env.Clientset.Discovery().RESTClient().Get().AbsPath("/debug/pprof/profile").Param("seconds", seconds).DoRaw(ctx)
		return save("apiserver", profile, err)
	})
	return func() error { return errors.Join(running.Wait(), ofUsher("heap", "heap?gc=1")) }
}
