package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
)

// result is what one run measured.
type result struct {
	jaegers, unrelated int
	// children is the number of objects that one Jaeger renders.
	children int

	concurrency    int
	floor, running time.Duration
	usherCPU       time.Duration
	createRequests int

	restartWrites, restartGets, restartLists int
	idleRequests                             int
	idleWindow                               time.Duration

	repairMedian, repairWorst, besideStuck time.Duration

	handlerTime       time.Duration
	admissionFailures int
	// ownBytes leaves out the program's text, which is page cache. It is read at the end of each phase, so it is no peak.
	peakBytes, ownBytes uint64
}

func printTable(out io.Writer, results []*result) {
	table := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	row := func(label string, cell func(r *result) string) {
		cells := []string{label}
		for _, r := range results {
			cells = append(cells, cell(r))
		}
		fmt.Fprintln(table, "| "+strings.Join(cells, "\t| ")+"\t|")
	}
	seconds := func(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }
	mebibytes := func(bytes uint64) string { return fmt.Sprintf("%.0f MiB", float64(bytes)/(1<<20)) }
	millis := func(d time.Duration) string { return fmt.Sprintf("%d ms", d.Milliseconds()) }

	row("Jaegers; unrelated objects", func(r *result) string { return fmt.Sprintf("%d; %d", r.jaegers, r.unrelated) })
	row("---", func(*result) string { return "---" })
	row("Floor (writers)", func(r *result) string { return fmt.Sprintf("%s (%d)", seconds(r.floor), r.concurrency) })
	row("Time until all are Running", func(r *result) string { return seconds(r.running) })
	row("Times the floor", func(r *result) string { return fmt.Sprintf("%.2f", r.running.Seconds()/r.floor.Seconds()) })
	row("Usher's CPU time in that", func(r *result) string { return seconds(r.usherCPU) })
	row("Requests per Jaeger (children)", func(r *result) string {
		return fmt.Sprintf("%.2f (%d)", float64(r.createRequests)/float64(r.jaegers), r.children)
	})
	row("After a restart: writes, gets, lists and watches", func(r *result) string {
		return fmt.Sprintf("%d, %d, %d", r.restartWrites, r.restartGets, r.restartLists)
	})
	row("Requests while idle, leases aside", func(r *result) string { return fmt.Sprintf("%d in %s", r.idleRequests, r.idleWindow) })
	row("A deleted Deployment is back after: median, worst", func(r *result) string { return millis(r.repairMedian) + ", " + millis(r.repairWorst) })
	row("A new Jaeger beside a stuck one runs after", func(r *result) string { return millis(r.besideStuck) })
	row("Handler time for one admission, both webhooks", func(r *result) string { return fmt.Sprintf("%.2f ms", r.handlerTime.Seconds()*1000) })
	row(fmt.Sprintf("Failed of %d admissions from %d clients", concurrentAdmissions, admissionClients), func(r *result) string { return fmt.Sprint(r.admissionFailures) })
	row("Peak resident memory", func(r *result) string { return mebibytes(r.peakBytes) })
	row("Memory without the program's text", func(r *result) string { return mebibytes(r.ownBytes) })
	_ = table.Flush()
}
