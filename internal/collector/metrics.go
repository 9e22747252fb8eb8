package collector

import "time"

// Metrics is a monitoring CollectorConfig with every default resolved.
type Metrics struct {
	RemoteWrite string
	// Namespaces lists, in sorted order, the namespaces whose monitors are used. An empty list means all of them.
	Namespaces []string
	Host       bool
	Jobs       []StaticJob
	// WAL is nil if the write-ahead log is off.
	WAL *WAL
}

// StaticJob is a scrape job with fixed targets.
type StaticJob struct {
	Name     string
	Targets  []string
	Interval time.Duration
}

// WAL is the remote-write exporter's write-ahead log.
type WAL struct {
	BufferSize int32
	Truncate   time.Duration
}
