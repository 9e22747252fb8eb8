// Command bench measures what Usher costs a real API server. It compares that with the floor, which is the time that a
// plain client needs to apply the same objects. docs/performance.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// jaegersPerColumn limits how many Jaegers all runs of one scenario create together. A large scenario so gets fewer
// runs, each of which is long enough to even out the machine's noise.
const jaegersPerColumn = 3000

type settings struct {
	sizes, unrelated, writers []int
	runs                      int
	idle                      time.Duration
	// profiles is a folder for CPU and heap profiles of each run, or empty.
	profiles string
	largest  bool
	binary   string
	runArgs  []string
}

func main() {
	s := settings{sizes: []int{100, 1000}, unrelated: []int{0, 10000}, writers: []int{2, 4, 8, 16, 32}}
	flag.Func("jaegers", "numbers of Jaegers (default 100,1000)", numbersInto(&s.sizes))
	flag.Func("unrelated", "numbers of unrelated objects (default 0,10000)", numbersInto(&s.unrelated))
	flag.Func("writers", "concurrencies to try for the floor (default 2,4,8,16,32)", numbersInto(&s.writers))
	flag.IntVar(&s.runs, "runs", 5, "most runs for each column, whose median is shown")
	flag.DurationVar(&s.idle, "idle", 15*time.Second, "how long to count requests while nothing changes")
	flag.StringVar(&s.profiles, "profiles", "", "folder for profiles of Usher and the API server; taking them costs time and memory")
	flag.BoolVar(&s.largest, "largest", false, "measure only the memory for the largest allowed specs")
	flag.Parse()
	s.runArgs = flag.Args()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := measureAll(ctx, s)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureAll(ctx context.Context, s settings) (err error) {
	dir, err := os.MkdirTemp("", "usher-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if s.binary, err = unpackUsher(ctx, dir); err != nil {
		return err
	}
	if s.largest {
		return measureLargest(ctx, s)
	}
	if s.writers, err = bestWriters(ctx, s); err != nil {
		return err
	}

	var columns []column
	for _, unrelated := range s.unrelated {
		for _, size := range s.sizes {
			runs := make(column, max(1, min(s.runs, jaegersPerColumn/size)))
			for i := range runs {
				progress("%d Jaegers beside %d unrelated objects, run %d of %d", size, unrelated, i+1, len(runs))
				runs[i] = &result{jaegers: size, unrelated: unrelated}
				if err := measure(ctx, s, runs[i], everything); err != nil {
					return err
				}
			}
			columns = append(columns, runs)
		}
	}
	validation, err := timeValidate(ctx, s.binary, dir)
	if err != nil {
		return err
	}
	printTable(os.Stdout, columns, s.idle)
	fmt.Printf("\nusher validate, %d files, start-up included: %s\n", validatedFiles, validation.Round(time.Millisecond))
	return nil
}

// bestWriters returns a list of one: the number of concurrent writers that gives the lowest floor for the first scenario.
func bestWriters(ctx context.Context, s settings) ([]int, error) {
	if len(s.writers) == 1 {
		return s.writers, nil
	}
	progress("looking for the best number of writers")
	trial := &result{jaegers: s.sizes[0]}
	err := measure(ctx, s, trial, floorOnly)
	return []int{trial.floor.writers}, err
}

func numbersInto(numbers *[]int) func(string) error {
	return func(list string) error {
		*numbers = nil
		for text := range strings.SplitSeq(list, ",") {
			number, err := strconv.Atoi(text)
			if err != nil {
				return err
			}
			*numbers = append(*numbers, number)
		}
		return nil
	}
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", args...)
}
