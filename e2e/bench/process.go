package main

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/prometheus/procfs"

	"github.com/usher-operator/usher/e2e/cluster"
	"github.com/usher-operator/usher/e2e/tools"
)

// unpackUsher copies the binary, as a node does when it unpacks an image. The linker's own output lies in the page
// cache in larger pieces, which makes Linux count a few unused megabytes as resident memory.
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
