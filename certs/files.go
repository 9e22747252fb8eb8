package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	rereadInterval = time.Second
	// waitInterval is shorter, since Usher is unready until the files appear.
	waitInterval = 100 * time.Millisecond
)

// files follows tls.crt and tls.key in a folder. It polls, where controller-runtime's
// watcher needs both files to exist at start and an inotify instance to be free.
type files struct {
	dir   string
	clock clock.Clock
	serve func(context.Context, *tls.Certificate)

	certificate, key []byte
}

func (f *files) follow(ctx context.Context) {
	var reported string
	for {
		// The last good pair stays in use: a renewal may be half written.
		if err := f.reload(ctx); err == nil {
			reported = ""
		} else if err.Error() != reported {
			reported = err.Error()
			log.FromContext(ctx).Info("Waiting for a usable certificate", "dir", f.dir, "reason", reported)
		}
		interval := rereadInterval
		if f.certificate == nil {
			interval = waitInterval
		}
		select {
		case <-ctx.Done():
			return
		case <-f.clock.After(interval):
		}
	}
}

func (f *files) reload(ctx context.Context) error {
	certificate, err := os.ReadFile(filepath.Join(f.dir, corev1.TLSCertKey))
	if err != nil {
		return err
	}
	key, err := os.ReadFile(filepath.Join(f.dir, corev1.TLSPrivateKeyKey))
	if err != nil {
		return err
	}
	if f.certificate != nil && bytes.Equal(certificate, f.certificate) && bytes.Equal(key, f.key) {
		return nil
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return err
	}
	f.certificate, f.key = certificate, key
	f.serve(ctx, &pair)
	return nil
}
