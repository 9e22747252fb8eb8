package certs

import (
	"context"
	"crypto/tls"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// waitInterval is short, because Usher is unready until the files appear.
	waitInterval   = 100 * time.Millisecond
	rereadInterval = time.Second
)

// files serves the tls.crt and tls.key of a folder. While a renewal is half written, the last good pair stays in use.
type files struct {
	certificate, key string
	serve            func(context.Context, *tls.Certificate)
	// reported is the last fault that was logged, so that it is logged only once.
	reported string
}

func newFiles(dir string, serve func(context.Context, *tls.Certificate)) *files {
	return &files{certificate: filepath.Join(dir, corev1.TLSCertKey), key: filepath.Join(dir, corev1.TLSPrivateKeyKey), serve: serve}
}

// follow serves the files and each renewal of them until ctx ends. It leaves renewals to controller-runtime's watcher,
// and polls when that cannot run: before the files exist, and on a node that has run out of inotify instances.
func (f *files) follow(ctx context.Context) {
	if wait.PollUntilContextCancel(ctx, waitInterval, true, func(ctx context.Context) (bool, error) { return f.load(ctx), nil }) != nil {
		return
	}
	if err := f.watch(ctx); err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Info("Polling the certificate, because it cannot be watched", "reason", err.Error())
		wait.UntilWithContext(ctx, func(ctx context.Context) { f.load(ctx) }, rereadInterval)
	}
}

func (f *files) watch(ctx context.Context) error {
	watcher, err := certwatcher.New(f.certificate, f.key)
	if err != nil {
		return err
	}
	watcher.RegisterCallback(func(pair tls.Certificate) { f.serve(ctx, &pair) })
	return watcher.Start(ctx)
}

// load serves the files if they are a usable pair, and reports whether they are.
func (f *files) load(ctx context.Context) bool {
	pair, err := tls.LoadX509KeyPair(f.certificate, f.key)
	if err == nil {
		f.reported = ""
		f.serve(ctx, &pair)
	} else if err.Error() != f.reported {
		f.reported = err.Error()
		log.FromContext(ctx).Info("Waiting for a usable certificate", "dir", filepath.Dir(f.certificate), "reason", f.reported)
	}
	return err == nil
}
