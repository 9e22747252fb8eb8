package main

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// atOnce is how many of the largest Jaegers arrive together.
const atOnce = 16

// largestSpecs are as large as admission allows, each in the way that costs the operator most.
// Every one has the storage of jaegerManifest, so the fields here start at the top level of its spec.
var largestSpecs = []struct{ name, fields string }{
	{"1 MiB of text", "  ui: {options: {text: " + strings.Repeat("x", 1_000_000) + "}}\n"},
	{"1,000 hosts", "  ingress: {hosts: [" + repeated(1000, strings.Repeat("h", 50)+"%d."+strings.Repeat(strings.Repeat("d", 60)+".", 3)+"example") + "]}\n"},
	{"1,000 tags", "  collector: {options: {collector.tags: '" + repeated(1000, "k%d="+strings.Repeat("v", 400)) + "'}}\n"},
	{"1,000 volumes", "  volumes: [" + repeated(1000, "{name: v%d, emptyDir: {medium: Memory, sizeLimit: 1Mi}}") + "]\n" +
		"  volumeMounts: [" + repeated(1000, "{name: v%[1]d, mountPath: /"+strings.Repeat("m", 200)+"/%[1]d}") + "]\n"},
	{"100 Secrets", "  envFrom: [" + repeated(100, "{secretRef: {name: s%d, optional: true}}") + "]\n"},
}

func repeated(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

// resending sends a write again, as a GitOps tool would, if it waited longer for Usher than the webhook's timeout.
func (b *bench) resending(timeouts *atomic.Int64) applier {
	const mostTimeouts = 10 * atOnce
	return func(ctx context.Context, w write, options ...client.PatchOption) error {
		for {
			err := b.applyPlain(ctx, w, options...)
			if err == nil || !strings.Contains(err.Error(), "context deadline exceeded") || timeouts.Add(1) > mostTimeouts {
				return err
			}
		}
	}
}

// measureLargest prints Usher's peak memory for each of largestSpecs, which gets a cluster of its own.
func measureLargest(ctx context.Context, s settings) error {
	fmt.Printf("| %d Jaegers at once, each with | Peak resident memory, MiB | Time until all are Running | Writes that timed out |\n|---|---|---|---|\n", atOnce)
	for _, spec := range largestSpecs {
		var r result
		var timeouts atomic.Int64
		arrive := func(b *bench, ctx context.Context) (err error) {
			documents := make([]string, atOnce)
			for i := range documents {
				documents[i] = jaegerManifest(namespace, fmt.Sprintf("large-%d", i)) + spec.fields
			}
			if b.running, err = b.timeUntilRunningWith(ctx, b.resending(&timeouts), strings.Join(documents, "---\n"), atOnce); err != nil {
				return err
			}
			// An update is judged together with the stored object, so it costs the webhooks more than a create.
			writes, err := parse(strings.Join(documents, "  query: {replicas: 2}\n---\n") + "  query: {replicas: 2}\n")
			if err != nil {
				return err
			}
			if err := b.resending(&timeouts).all(ctx, writes, atOnce); err != nil {
				return err
			}
			if _, err := b.awaitQuiet(); err != nil {
				return err
			}
			return b.notePeakMemory()
		}
		if err := measure(ctx, s, &r, []step{{"setting up", (*bench).setUp}, {"starting Usher", (*bench).startUsher}, {spec.name, arrive}}); err != nil {
			return err
		}
		fmt.Printf("| %s | %d | %s | %d |\n", spec.name, r.peakBytes>>20, r.running.elapsed.Round(100*time.Millisecond), timeouts.Load())
	}
	return nil
}
