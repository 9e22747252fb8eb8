package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/x509"
	"errors"
	"io"
	"io/fs"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	. "github.com/onsi/gomega"
)

// must is for calls that only set a test up or read its result.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// standIns writes, for each platform, a file that holds the platform's name.
func standIns(t *testing.T, platforms ...string) []string {
	t.Helper()
	g := NewWithT(t)
	var paths []string
	for _, platform := range platforms {
		path := filepath.Join(t.TempDir(), platform, "usher")
		g.Expect(os.Mkdir(filepath.Dir(path), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(path, []byte(platform), 0o644)).To(Succeed())
		paths = append(paths, path)
	}
	return paths
}

func untar(stream io.Reader) map[string]file {
	files := map[string]file{}
	archive := tar.NewReader(stream)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		files[must(header, err).Name] = file{header.Name, header.Mode, must(io.ReadAll(archive))}
	}
}

func TestPushedImageRunsEachArchitecturesBinaryAsNonRoot(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	tag := must(name.NewTag(server.Listener.Addr().String() + "/usher:v1.2.3"))

	args := []string{"image", "-name", tag.String(), "-version", "v1.2.3", "-out", t.TempDir(), "-push"}
	g.Expect(run(append(args, standIns(t, "linux_amd64", "linux_arm64")...))).To(Succeed())

	g.Expect(validate.Index(must(remote.Index(tag)))).To(Succeed())
	for _, arch := range []string{"amd64", "arm64"} {
		image := must(remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch})))
		config := must(image.ConfigFile())
		g.Expect(config.Architecture).To(Equal(arch))
		g.Expect(config.Config.User).To(Equal("65532:65532"))
		g.Expect(config.Config.Entrypoint).To(Equal([]string{"/usher"}))

		files := untar(mutate.Extract(image))
		g.Expect(files["usher"]).To(Equal(file{"usher", 0o755, []byte("linux_" + arch)}))
		g.Expect(x509.NewCertPool().AppendCertsFromPEM(files["etc/ssl/certs/ca-certificates.crt"].content)).To(BeTrue())
	}
}

func TestImageIsReproducible(t *testing.T) {
	g := NewWithT(t)
	digest := func() v1.Hash {
		out := t.TempDir()
		g.Expect(run(append([]string{"image", "-name", "example.com/usher:v1", "-version", "v1", "-out", out}, standIns(t, "linux_amd64")...))).To(Succeed())
		return must(must(layout.ImageIndexFromPath(out)).IndexManifest()).Manifests[0].Digest
	}
	g.Expect(digest()).To(Equal(digest()))
}

func TestArchivesSuitTheirSystem(t *testing.T) {
	g := NewWithT(t)
	extras, out := t.TempDir(), t.TempDir()
	g.Expect(os.WriteFile(filepath.Join(extras, "LICENSE"), []byte("terms"), 0o644)).To(Succeed())
	g.Expect(run(append([]string{"archives", "-version", "v1.2.3", "-extras", extras, "-out", out}, standIns(t, "darwin_arm64", "windows_amd64")...))).To(Succeed())

	tarball := must(os.Open(filepath.Join(out, "usher_1.2.3_darwin_arm64.tar.gz")))
	defer tarball.Close()
	g.Expect(untar(must(gzip.NewReader(tarball)))).To(Equal(map[string]file{
		"usher":   {"usher", 0o755, []byte("darwin_arm64")},
		"LICENSE": {"LICENSE", 0o644, []byte("terms")},
	}))

	zipped := must(zip.OpenReader(filepath.Join(out, "usher_1.2.3_windows_amd64.zip")))
	defer zipped.Close()
	g.Expect(fs.ReadFile(zipped, "usher.exe")).To(BeEquivalentTo("windows_amd64"))
	g.Expect(fs.ReadFile(zipped, "LICENSE")).To(BeEquivalentTo("terms"))
}
