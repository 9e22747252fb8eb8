package operator

import (
	"context"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
)

// startInterceptor puts Options.Intercept between Usher and the API server. The proxy forwards Usher's own token, so
// Usher keeps its usual rights.
func (u *Usher) startInterceptor(context.Context) error {
	if u.Intercept == nil {
		return nil
	}
	target, err := url.Parse(u.cluster.Config.Host)
	if err != nil {
		return err
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.FlushInterval = -1
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	if proxy.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(u.cluster.Config)); err != nil {
		return err
	}
	server := httptest.NewUnstartedServer(u.Intercept(proxy))
	server.EnableHTTP2 = true
	server.Config.ErrorLog = proxy.ErrorLog
	server.StartTLS()
	context.AfterFunc(u.life, server.Close)

	config := rest.CopyConfig(u.identity.Config)
	config.Host = server.URL
	config.CAData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	u.identity, err = u.cluster.NewIdentity(config, u.Namespace)
	return err
}

func (u *Usher) certDir() string { return filepath.Join(u.dir, "tls") }

func (u *Usher) mountsCertificate() bool {
	return slices.ContainsFunc(u.pod.Volumes, func(v corev1.Volume) bool { return v.Secret != nil })
}

// mountCertificate keeps the certificate folder in step with its Secret, as the kubelet would.
func (u *Usher) mountCertificate(context.Context) error {
	key := client.ObjectKey{Namespace: u.Namespace}
	for _, volume := range u.pod.Volumes {
		if volume.Secret != nil {
			key.Name = volume.Secret.SecretName
		}
	}
	if key.Name == "" {
		return nil
	}
	if err := os.Mkdir(u.certDir(), 0o700); err != nil {
		return err
	}
	var mounted string
	go wait.UntilWithContext(u.life, func(ctx context.Context) {
		var secret corev1.Secret
		if u.cluster.Client.Get(ctx, key, &secret) == nil && secret.ResourceVersion != mounted && swapFiles(u.certDir(), secret.Data) == nil {
			mounted = secret.ResourceVersion
		}
	}, 5*cluster.PollInterval)
	return nil
}

// swapFiles replaces all files of a folder in one step. Like the kubelet, it does so by moving the symbolic link "..data".
func swapFiles(dir string, files map[string][]byte) error {
	version, err := os.MkdirTemp(dir, "..version-")
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(version, name), content, 0o600); err != nil {
			return err
		}
	}
	data, next := filepath.Join(dir, "..data"), filepath.Join(dir, "..next")
	previous, _ := os.Readlink(data) // There is none the first time.
	if err := os.Symlink(version, next); err != nil {
		return err
	}
	if err := os.Rename(next, data); err != nil {
		return err
	}
	for name := range files {
		if err := os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return os.RemoveAll(previous)
}
