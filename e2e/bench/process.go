package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

const pprofAddress = "127.0.0.1:16060"

func cpuTime(pid int) (time.Duration, error) {
	proc, err := procfs.NewProc(pid)
	if err != nil {
		return 0, fmt.Errorf("the benchmark needs Linux's /proc: %w", err)
	}
	stat, err := proc.Stat()
	return time.Duration(stat.CPUTime() * float64(time.Second)), err
}

func (b *bench) notePeakMemory() error {
	proc, err := procfs.NewProc(b.replica.PID())
	if err != nil {
		return err
	}
	status, err := proc.NewStatus()
	b.peakBytes, b.ownBytes = max(b.peakBytes, status.VmHWM), max(b.ownBytes, status.RssAnon)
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

// startProfiles profiles the CPU for as long as the floor took. The function that it returns adds the heap.
func (b *bench) startProfiles(ctx context.Context) (finish func() error) {
	if b.profiles == "" {
		return func() error { return nil }
	}
	save := func(name, query string) error {
		profile, err := fetch(ctx, "http://"+pprofAddress+"/debug/pprof/"+query)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(b.profiles, fmt.Sprintf("%s-%d-%d.prof", name, b.jaegers, b.result.unrelated)), profile, 0o600)
	}
	cpu := make(chan error, 1)
	go func() { cpu <- save("cpu", fmt.Sprintf("profile?seconds=%d", int(b.floor.Seconds())+1)) }()
	return func() error { return errors.Join(<-cpu, save("heap", "heap?gc=1")) }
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
