package otel

import "time"

// OTLPGRPC sends OTLP over gRPC.
type OTLPGRPC struct {
	Endpoint string    `yaml:"endpoint"`
	TLS      ClientTLS `yaml:"tls"`
	Queue    Queue     `yaml:"sending_queue"`
	Retry    Retry     `yaml:"retry_on_failure"`
}

// Type implements Component.
func (OTLPGRPC) Type() string { return "otlp_grpc" }

// ClientTLS configures a gRPC client's transport.
type ClientTLS struct {
	Plaintext bool `yaml:"insecure"`
}

// OTLPHTTP sends OTLP over HTTP.
type OTLPHTTP struct {
	Endpoint Text  `yaml:"endpoint"`
	Queue    Queue `yaml:"sending_queue"`
	Retry    Retry `yaml:"retry_on_failure"`
}

// Type implements Component.
func (OTLPHTTP) Type() string { return "otlp_http" }

// Queue holds batches for an exporter.
type Queue struct {
	Enabled   bool  `yaml:"enabled"`
	Consumers int32 `yaml:"num_consumers"`
	Size      int32 `yaml:"queue_size"`
}

// Retry repeats a failed send for at most GiveUpAfter, or for ever if that is zero.
type Retry struct {
	Enabled     bool          `yaml:"enabled"`
	GiveUpAfter time.Duration `yaml:"max_elapsed_time"`
}

// RemoteWrite sends metrics by Prometheus remote write.
type RemoteWrite struct {
	Endpoint         Text   `yaml:"endpoint"`
	ResourceAsLabels Switch `yaml:"resource_to_telemetry_conversion"`
	WAL              *WAL   `yaml:"wal,omitempty"`
}

// Type implements Component.
func (RemoteWrite) Type() string { return "prometheus_remote_write" }

// Switch turns a feature on.
type Switch struct {
	Enabled bool `yaml:"enabled"`
}

// WAL is RemoteWrite's write-ahead log.
type WAL struct {
	Directory  string        `yaml:"directory"`
	BufferSize int32         `yaml:"buffer_size"`
	Truncate   time.Duration `yaml:"truncate_frequency"`
}
