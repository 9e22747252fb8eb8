package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
)

func jaegerManifest(namespace, name string) string {
	return fmt.Sprintf(`apiVersion: jaegertracing.io/v1
kind: Jaeger
metadata: {namespace: %s, name: %s}
spec:
  strategy: production
  storage:
    type: elasticsearch
    options:
      es:
        server-urls: http://elasticsearch.storage.svc:9200
        index-prefix: %[2]s
`, namespace, name)
}

func jaegerManifests(namespace string, count int) string {
	documents := make([]string, count)
	for i := range documents {
		documents[i] = jaegerManifest(namespace, fmt.Sprintf("team-%d", i))
	}
	return strings.Join(documents, "---\n")
}

// write is one object to apply. body is its JSON, encoded before any clock starts.
type write struct {
	*unstructured.Unstructured
	body []byte
}

func parse(manifests string) ([]write, error) {
	var writes []write
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		var obj unstructured.Unstructured
		if err := decoder.Decode(&obj); errors.Is(err, io.EOF) {
			return writes, nil
		} else if err != nil {
			return nil, err
		}
		body, err := json.Marshal(obj.Object)
		if err != nil {
			return nil, err
		}
		writes = append(writes, write{&obj, body})
	}
}

func (b *bench) render(ctx context.Context, manifests string) ([]write, error) {
	cmd := exec.CommandContext(ctx, b.binary, "render", "-f", "-")
	cmd.Stdin = strings.NewReader(manifests)
	output, err := cluster.Run(cmd)
	if err != nil {
		return nil, err
	}
	return parse(output.Stdout)
}

const fieldOwner = client.FieldOwner("bench")

type applier func(context.Context, write, ...client.PatchOption) error

// applyPlain is a server-side apply as any program would write it.
func (b *bench) applyPlain(ctx context.Context, w write, options ...client.PatchOption) error {
	var answer unstructured.Unstructured
	answer.SetGroupVersionKind(w.GroupVersionKind())
	answer.SetNamespace(w.GetNamespace())
	answer.SetName(w.GetName())
	return b.plain.Patch(ctx, &answer, client.RawPatch(types.ApplyPatchType, w.body), append(options, fieldOwner)...)
}

// applyLean is the cheapest known server-side apply. It turns field validation off, and asks for an answer that holds
// only metadata, as protobuf.
func (b *bench) applyLean(ctx context.Context, w write, options ...client.PatchOption) error {
	resource, err := b.lean.Resource(w.GroupVersionKind(), w.GetNamespace())
	if err == nil {
		_, err = resource.MetadataOnly().Patch(ctx, w.GetName(), types.ApplyPatchType, w.body, append(options, fieldOwner)...)
	}
	return err
}

func (apply applier) all(ctx context.Context, writes []write, writers int) error {
	return inParallel(ctx, len(writes), writers, func(ctx context.Context, i int) error { return apply(ctx, writes[i]) })
}

func inParallel(ctx context.Context, count, concurrency int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i := range count {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
