package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/tools"
)

// unpackUsher copies the binary as a node unpacks an image. The linker leaves its output in
// the page cache in larger pieces, so that Linux counts a few more unused megabytes as resident.
func unpackUsher(ctx context.Context, dir string) (string, error) {
	built, err := tools.Usher(ctx)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "usher")
	_, err = cluster.Run(exec.CommandContext(ctx, "cp", built, path))
	return path, err
}

func (b *bench) notePeakMemory() error {
	proc, err := procfs.NewProc(b.replica.PID())
	if err != nil {
		return err
	}
	status, err := proc.NewStatus()
	if status.VmHWM > b.peakBytes {
		b.peakBytes, b.programBytes = status.VmHWM, status.RssFile
	}
	return err
}
