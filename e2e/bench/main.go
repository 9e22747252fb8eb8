// Bench measures what Usher costs a real API server, beside the floor that the server itself sets.
// docs/performance.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

type settings struct {
	sizes, unrelated, writers []int
	idle                      time.Duration
	// profiles is a folder for CPU and heap profiles of each run, or empty.
	profiles string
	runArgs  []string
}

func main() {
	s := settings{sizes: []int{100, 1000}, unrelated: []int{0, 10000}, writers: []int{2, 4, 8, 16, 32}}
	flag.Func("jaegers", "numbers of Jaegers (default 100,1000)", numbersInto(&s.sizes))
	flag.Func("unrelated", "numbers of unrelated objects (default 0,10000)", numbersInto(&s.unrelated))
	flag.Func("writers", "concurrencies to try for the floor (default 2,4,8,16,32)", numbersInto(&s.writers))
	flag.DurationVar(&s.idle, "idle", 30*time.Second, "how long to count requests while nothing changes")
	flag.StringVar(&s.profiles, "profiles", "", "folder for Usher's CPU and heap profiles; taking them costs time and memory")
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

func measureAll(ctx context.Context, s settings) error {
	var results []*result
	// The best concurrency is searched for once, on the first and smallest run.
	candidates := s.writers
	for _, unrelated := range s.unrelated {
		for _, size := range s.sizes {
			progress("%d Jaegers beside %d unrelated objects", size, unrelated)
			r := &result{jaegers: size, unrelated: unrelated}
			if err := measure(ctx, s, candidates, r); err != nil {
				return err
			}
			candidates = []int{r.concurrency}
			results = append(results, r)
		}
	}
	validation, err := timeValidate(ctx)
	if err != nil {
		return err
	}
	printTable(os.Stdout, results)
	fmt.Printf("\nusher validate, %d files, start-up included: %s\n", validatedFiles, validation.Round(time.Millisecond))
	return nil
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
