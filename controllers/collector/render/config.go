package render

import (
	"time"

	"github.com/usher-operator/usher/controllers/collector/render/otel"
	"github.com/usher-operator/usher/internal/collector"
)

// baseConfig is a configuration without pipelines, for a tier's main container.
func (c composer) baseConfig() otel.Config {
	return otel.Config{
		Extensions: []otel.Component{otel.HealthCheck{Endpoint: listenOn(healthPort)}},
		Telemetry:  otel.Telemetry{Logs: otel.OwnLogs{Level: c.LogLevel}, Metrics: otel.ServeOwnMetrics(anyHost, metricsPort)},
	}
}

func memoryLimiter(memory collector.Memory) otel.MemoryLimiter {
	interval := time.Duration(memory.CheckSeconds) * time.Second
	if memory.LimitPercent > 0 {
		return otel.MemoryLimiter{CheckInterval: interval, LimitPercent: memory.LimitPercent, SpikePercent: memory.SpikePercent}
	}
	return otel.MemoryLimiter{CheckInterval: interval, LimitMiB: memory.LimitMiB, SpikeMiB: memory.SpikeMiB}
}
