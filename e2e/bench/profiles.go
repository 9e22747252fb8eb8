package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"
)

const pprofAddress = "127.0.0.1:16060"

// startProfiles profiles Usher and the API server for as long as the floor took. The function that it returns adds Usher's heap.
func (b *bench) startProfiles(ctx context.Context) (finish func() error) {
	if b.profiles == "" {
		return func() error { return nil }
	}
	save := func(name string, profile []byte, err error) error {
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(b.profiles, fmt.Sprintf("%s-%d-%d.prof", name, b.jaegers, b.result.unrelated)), profile, 0o600)
	}
	ofUsher := func(name, query string) error {
		profile, err := fetch(ctx, "http://"+pprofAddress+"/debug/pprof/"+query)
		return save(name, profile, err)
	}
	seconds := strconv.Itoa(int(b.floor.elapsed.Seconds()) + 1)

	var running errgroup.Group
	running.Go(func() error { return ofUsher("cpu", "profile?seconds="+seconds) })
	running.Go(func() error {
		profile, err := b.env.Clientset.Discovery().RESTClient().Get().AbsPath("/debug/pprof/profile").Param("seconds", seconds).DoRaw(ctx)
		return save("apiserver", profile, err)
	})
	return func() error { return errors.Join(running.Wait(), ofUsher("heap", "heap?gc=1")) }
}
