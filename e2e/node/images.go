//go:build linux

package node

import (
	"archive/tar"
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/tools"
)

const (
	// ShellImage holds BusyBox, for a test's own pods.
	ShellImage = "localhost/shell:1"
	pauseImage = "localhost/pause:1"
)

// Image describes an image that holds one program.
type Image struct {
	// Name includes the registry and the tag. The kubelet would try to pull the tag latest.
	Name string
	// Program is the path of a static binary. The image has it at the first element of Config.Entrypoint.
	Program string
	// Shell adds BusyBox, where the real image is based on Alpine.
	Shell  bool
	Config v1.Config
}

// images follows the Dockerfiles of the Jaeger module that package tools pins, and has that version's tags.
func (e *Env) images() []Image {
	const registry, user = "quay.io/jaegertracing/", "10001"
	return []Image{
		{Name: pauseImage, Shell: true, Config: v1.Config{Entrypoint: []string{"/bin/sleep", "inf"}, User: "65535"}},
		{Name: ShellImage, Shell: true, Config: v1.Config{Cmd: []string{"/bin/sh"}}},
		{Name: registry + "jaeger:2.12.0", Program: e.paths[tools.Jaeger], Shell: true, Config: v1.Config{
			Entrypoint: []string{"/cmd/jaeger/jaeger-linux"}, User: user,
			Env: []string{"JAEGER_LISTEN_HOST=0.0.0.0"}, Volumes: map[string]struct{}{"/tmp": {}},
		}},
		{Name: registry + "jaeger-es-rollover:1.75.0", Program: e.paths[tools.ESRollover], Shell: true, Config: v1.Config{
			Entrypoint: []string{"/go/bin/es-rollover"}, User: user,
		}},
		{Name: registry + "jaeger-es-index-cleaner:1.75.0", Program: e.paths[tools.ESIndexCleaner], Shell: true, Config: v1.Config{
			Entrypoint: []string{"/go/bin/es-index-cleaner-linux"}, User: user,
		}},
	}
}

func (e *Env) importImages(ctx context.Context) error {
	for _, image := range e.images() {
		if err := e.Import(ctx, image); err != nil {
			return err
		}
	}
	return e.ImportUsher(ctx, UsherImage, e.paths[usher])
}

// Import builds an image and hands it to containerd.
func (e *Env) Import(ctx context.Context, image Image) error {
	tag, err := name.NewTag(image.Name, name.StrictValidation)
	if err != nil {
		return err
	}
	layers, err := e.layers(ctx, image)
	if err != nil {
		return err
	}
	built, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"}, Config: image.Config,
	})
	if err != nil {
		return err
	}
	if built, err = mutate.AppendLayers(built, layers...); err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := tarball.Write(tag, built, &archive); err != nil {
		return err
	}
	return e.importArchive(ctx, &archive)
}

func (e *Env) importArchive(ctx context.Context, archive io.Reader) error {
	ctr := exec.CommandContext(ctx, e.paths[tools.Ctr], "--namespace=k8s.io", "images", "import", "-")
	ctr.Stdin = archive
	_, err := cluster.Run(ctr)
	return err
}

func (e *Env) layers(ctx context.Context, image Image) ([]v1.Layer, error) {
	var layers []v1.Layer
	if image.Shell {
		applets, err := cluster.Run(exec.CommandContext(ctx, e.paths[tools.Busybox], "--list"))
		if err != nil {
			return nil, err
		}
		others := []tar.Header{{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}}
		for applet := range strings.FieldsSeq(applets.Stdout) {
			if applet != "busybox" {
				others = append(others, tar.Header{Typeflag: tar.TypeSymlink, Name: "bin/" + applet, Linkname: "busybox"})
			}
		}
		shell, err := layer(e.paths[tools.Busybox], "/bin/busybox", others...)
		if err != nil {
			return nil, err
		}
		layers = append(layers, shell)
	}
	if image.Program == "" {
		return layers, nil
	}
	program, err := layer(image.Program, image.Config.Entrypoint[0])
	return append(layers, program), err
}

// layer packs a program, its parent folders and further entries that have no content. Compression would only take time.
func layer(program, target string, others ...tar.Header) (v1.Layer, error) {
	content, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	// The program comes last, so that its content can follow all of the headers.
	headers := slices.Concat(others, []tar.Header{{Typeflag: tar.TypeReg, Name: target[1:], Mode: 0o755, Size: int64(len(content))}})
	for dir := path.Dir(target); dir != "/"; dir = path.Dir(dir) {
		headers = append([]tar.Header{{Typeflag: tar.TypeDir, Name: dir[1:] + "/", Mode: 0o755}}, headers...)
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	for _, header := range headers {
		if err := archive.WriteHeader(&header); err != nil {
			return nil, err
		}
	}
	if _, err := archive.Write(content); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return static.NewLayer(packed.Bytes(), types.DockerUncompressedLayer), nil
}
