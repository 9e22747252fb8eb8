package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/usher-operator/usher/e2e/cluster"
)

const (
	timedAdmissions      = 200
	concurrentAdmissions = 1000
	admissionClients     = 50
	validatedFiles       = 1000
)

func (b *bench) measureAdmission(ctx context.Context) error {
	edited := jaegerManifest(namespace, "first") + "  query: {replicas: 2}\n"
	writes, err := parse(jaegerManifest(namespace, "dry-run") + "---\n" + edited)
	if err != nil {
		return err
	}
	if b.createHandling, err = b.timeHandlers(ctx, writes[0]); err != nil {
		return err
	}
	if b.updateHandling, err = b.timeHandlers(ctx, writes[1]); err != nil {
		return err
	}

	var failures atomic.Int64
	err = inParallel(ctx, concurrentAdmissions, admissionClients, func(ctx context.Context, _ int) error {
		if b.applyLean(ctx, writes[0], client.DryRunAll) != nil {
			failures.Add(1)
		}
		return nil
	})
	b.admissionFailures = int(failures.Load())
	return err
}

// timeHandlers returns the time that the webhooks spend on one write. It uses a single client, because on few cores
// many clients would add the time spent waiting for the CPU.
func (b *bench) timeHandlers(ctx context.Context, w write) (time.Duration, error) {
	const spent = "usher_admission_duration_seconds_sum"
	before, err := b.replica.Metric(ctx, spent, `kind="Jaeger"`)
	if err != nil {
		return 0, err
	}
	for range timedAdmissions {
		if err := b.applyLean(ctx, w, client.DryRunAll); err != nil {
			return 0, err
		}
	}
	after, err := b.replica.Metric(ctx, spent, `kind="Jaeger"`)
	return time.Duration((after - before) / timedAdmissions * float64(time.Second)), err
}

// timeValidate times "usher validate" on a folder of manifests, and returns the median of five runs.
func timeValidate(ctx context.Context, binary, dir string) (time.Duration, error) {
	for i := range validatedFiles {
		name := fmt.Sprintf("team-%d", i)
		if err := os.WriteFile(filepath.Join(dir, name+".yaml"), []byte(jaegerManifest(namespace, name)), 0o600); err != nil {
			return 0, err
		}
	}
	times := make([]time.Duration, 5)
	for i := range times {
		start := time.Now()
		if _, err := cluster.Run(exec.CommandContext(ctx, binary, "validate", "-f", dir)); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
