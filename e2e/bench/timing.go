package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/prometheus/procfs"

	"github.com/usher-operator/usher/e2e/tools"
)

// processNames lists the processes that share the machine's cores. The benchmark's own process is the client, stands in
// for the nodes, and carries the API server's calls to the webhooks.
var processNames = [...]string{"API server", "etcd", "benchmark", "Usher"}

type cpuTimes [len(processNames)]time.Duration

// timing records how long a piece of work took, and how much CPU time each process spent on it.
type timing struct {
	writers int
	elapsed time.Duration
	cpu     cpuTimes
}

func (b *bench) time(writers int, work func() error) (timing, error) {
	before, err := b.awaitQuiet()
	if err != nil {
		return timing{}, err
	}
	start := time.Now()
	workErr := work()
	timed := timing{writers: writers, elapsed: time.Since(start)}
	timed.cpu, err = b.cpuTimes()
	for i := range timed.cpu {
		timed.cpu[i] -= before[i]
	}
	return timed, errors.Join(workErr, err)
}

// awaitQuiet waits until the processes are nearly idle. Otherwise the work that one step leaves behind, such as
// deletions and new OpenAPI documents, would count towards the next step's time.
func (b *bench) awaitQuiet() (cpuTimes, error) {
	const window, mostWindows = 300 * time.Millisecond, 200
	last, err := b.cpuTimes()
	for i := 0; i < mostWindows && err == nil; i++ {
		before := last
		time.Sleep(window)
		if last, err = b.cpuTimes(); last.total()-before.total() < window/5 {
			return last, err
		}
	}
	return last, cmp.Or(err, errors.New("the cluster does not come to rest"))
}

func (c cpuTimes) total() (sum time.Duration) {
	for _, spent := range c {
		sum += spent
	}
	return sum
}

func (b *bench) cpuTimes() (times cpuTimes, err error) {
	pids := []int{b.env.PID(tools.APIServer), b.env.PID(tools.Etcd), os.Getpid()}
	if b.replica != nil {
		pids = append(pids, b.replica.PID())
	}
	for i, pid := range pids {
		proc, err := procfs.NewProc(pid)
		if err != nil {
			return times, fmt.Errorf("the benchmark needs Linux's /proc: %w", err)
		}
		stat, err := proc.Stat()
		if err != nil {
			return times, err
		}
		times[i] = time.Duration(stat.CPUTime() * float64(time.Second))
	}
	return times, nil
}

func (t timing) over(floor timing) float64 {
	return t.elapsed.Seconds() / floor.elapsed.Seconds()
}
