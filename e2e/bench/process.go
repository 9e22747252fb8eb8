package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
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

// metric sums the series of that name that have all the labels.
func (b *bench) metric(ctx context.Context, name string, labels ...string) (float64, error) {
	page, err := fetch(ctx, "http://"+b.replica.MetricsAddress+"/metrics")
	var sum float64
	for line := range strings.Lines(string(page)) {
		series, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(series, name+"{") && !slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(series, label) }) {
			value, parseErr := strconv.ParseFloat(text, 64)
			sum, err = sum+value, errors.Join(err, parseErr)
		}
	}
	return sum, err
}

func fetch(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
