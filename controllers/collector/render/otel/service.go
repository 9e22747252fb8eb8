package otel

import "time"

// HealthCheck answers the pod's probes.
type HealthCheck struct {
	Endpoint string `yaml:"endpoint"`
}

// Type implements Component.
func (HealthCheck) Type() string { return "health_check" }

// FileStorage keeps how far each log has been read.
type FileStorage struct {
	Directory string        `yaml:"directory"`
	Timeout   time.Duration `yaml:"timeout"`
	// Recreate sets a corrupt database aside instead of failing to start.
	Recreate bool `yaml:"recreate"`
}

// Type implements Component.
func (FileStorage) Type() string { return "file_storage" }

// Telemetry is what a collector tells about itself.
type Telemetry struct {
	Logs    OwnLogs    `yaml:"logs"`
	Metrics OwnMetrics `yaml:"metrics"`
}

// OwnLogs configures a collector's own log.
type OwnLogs struct {
	Level string `yaml:"level"`
}

// OwnMetrics configures a collector's own metrics.
type OwnMetrics struct {
	Level   string         `yaml:"level"`
	Readers []metricReader `yaml:"readers,omitempty"`
}

type metricReader struct {
	Pull struct {
		Exporter struct {
			Prometheus struct {
				Host string `yaml:"host"`
				Port int32  `yaml:"port"`
			} `yaml:"prometheus"`
		} `yaml:"exporter"`
	} `yaml:"pull"`
}

// ServeOwnMetrics offers a collector's own metrics for scraping.
func ServeOwnMetrics(host string, port int32) OwnMetrics {
	var reader metricReader
	server := &reader.Pull.Exporter.Prometheus
	server.Host, server.Port = host, port
	return OwnMetrics{Level: "normal", Readers: []metricReader{reader}}
}
