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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/internal/kube"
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

// write is one object, encoded before any clock starts.
type write struct {
	resource   kube.Resource
	kind, name string
	body       []byte
}

func (b *bench) parse(manifests string) ([]write, error) {
	var writes []write
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		var obj unstructured.Unstructured
		if err := decoder.Decode(&obj); errors.Is(err, io.EOF) {
			return writes, nil
		} else if err != nil {
			return nil, err
		}
		resource, err := b.client.Resource(obj.GroupVersionKind(), obj.GetNamespace())
		if err != nil {
			return nil, err
		}
		body, err := json.Marshal(obj.Object)
		if err != nil {
			return nil, err
		}
		writes = append(writes, write{resource.MetadataOnly(), obj.GetKind(), obj.GetName(), body})
	}
}

func (b *bench) render(ctx context.Context, manifests string) ([]write, error) {
	cmd := exec.CommandContext(ctx, b.binary, "render", "-f", "-")
	cmd.Stdin = strings.NewReader(manifests)
	output, err := cluster.Run(cmd)
	if err != nil {
		return nil, err
	}
	return b.parse(output.Stdout)
}

func (w write) send(ctx context.Context, dryRun ...string) error {
	_, err := w.resource.Patch(ctx, w.name, types.ApplyPatchType, w.body, metav1.PatchOptions{FieldManager: "bench", DryRun: dryRun})
	return err
}

func sendAll(ctx context.Context, writes []write, concurrency int) error {
	return inParallel(ctx, len(writes), concurrency, func(ctx context.Context, i int) error { return writes[i].send(ctx) })
}

func inParallel(ctx context.Context, count, concurrency int, do func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i := range count {
		group.Go(func() error { return do(ctx, i) })
	}
	return group.Wait()
}
