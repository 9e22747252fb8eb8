package render

import (
	"time"

	"github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/otel"
)

// baseConfig returns what the configurations of both tiers' main containers share. It has no pipelines yet.
func (c composer) baseConfig() *otel.Config {
	config := otel.New(otel.Telemetry{Logs: otel.OwnLogs{Level: c.LogLevel}, Metrics: otel.ServeOwnMetrics("normal", anyHost, metricsPort)})
	config.AddExtensions(otel.HealthCheck{Endpoint: listenOn(healthPort)})
	return config
}

func sendingQueue(queue collector.Queue) *otel.Queue {
	return &otel.Queue{Enabled: queue.Enabled, Consumers: int64(queue.Consumers), Size: int64(queue.Size)}
}

func memoryLimiter(memory collector.Memory) otel.MemoryLimiter {
	interval := time.Duration(memory.CheckSeconds) * time.Second
	if memory.LimitPercent > 0 {
		return otel.MemoryLimiter{CheckInterval: interval, LimitPercent: memory.LimitPercent, SpikePercent: memory.SpikePercent}
	}
	return otel.MemoryLimiter{CheckInterval: interval, LimitMiB: memory.LimitMiB, SpikeMiB: memory.SpikeMiB}
}
