package main

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
)

const floorNamespace = "floor"

// measureFloor times a plain client that applies the Jaegers and their children, with no webhook in the way.
func (b *bench) measureFloor(ctx context.Context, concurrencies []int) error {
	if err := b.installCRDs(ctx); err != nil {
		return err
	}
	if err := b.env.CreateNamespace(ctx, floorNamespace, nil); err != nil {
		return err
	}
	// The first writes of each kind build the server's converters.
	if _, err := b.timeFloor(ctx, 10, concurrencies[0]); err != nil {
		return err
	}
	for _, concurrency := range concurrencies {
		took, err := b.timeFloor(ctx, b.jaegers, concurrency)
		if err != nil {
			return err
		}
		progress("    %d writers: %s", concurrency, took.Round(time.Millisecond))
		if b.floor == 0 || took < b.floor {
			b.floor, b.concurrency = took, concurrency
		}
	}
	return nil
}

func (b *bench) installCRDs(ctx context.Context) error {
	bundle, err := cluster.Run(exec.CommandContext(ctx, b.binary, "manifests"))
	if err != nil {
		return err
	}
	for document := range strings.SplitSeq(bundle.Stdout, "\n---\n") {
		if strings.Contains(document, "\nkind: CustomResourceDefinition\n") {
			if _, err := b.env.Apply(ctx, document); err != nil {
				return err
			}
		}
	}
	return b.env.AwaitCRDs(ctx)
}

func (b *bench) timeFloor(ctx context.Context, count, concurrency int) (time.Duration, error) {
	manifests := jaegerManifests(floorNamespace, count)
	jaegers, err := b.parse(manifests)
	if err != nil {
		return 0, err
	}
	children, err := b.render(ctx, manifests)
	if err != nil {
		return 0, err
	}
	b.children = len(children) / count

	start := time.Now()
	if err := sendAll(ctx, append(jaegers, children...), concurrency); err != nil {
		return 0, err
	}
	took := time.Since(start)
	return took, b.removeKindsOf(ctx, append(jaegers[:1:1], children[:b.children]...))
}

// removeKindsOf empties the floor's namespace, so that every timing starts from the same cluster.
func (b *bench) removeKindsOf(ctx context.Context, samples []write) error {
	for _, sample := range samples {
		var obj unstructured.Unstructured
		if err := obj.UnmarshalJSON(sample.body); err != nil {
			return err
		}
		// One request for thousands of objects can outlast the server's time limit, so it is repeated.
		err := cluster.Await(ctx, func(ctx context.Context) error {
			return b.env.Client.DeleteAllOf(ctx, &obj, client.InNamespace(floorNamespace), client.PropagationPolicy(metav1.DeletePropagationBackground))
		})
		if err != nil {
			return fmt.Errorf("removing the floor's %ss: %w", sample.kind, err)
		}
	}
	return nil
}
