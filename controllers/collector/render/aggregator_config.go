package render

import (
	"time"

	"github.com/prometheus/common/model"

	"github.com/usher-operator/usher/internal/otel"
)

const staticScrapeTimeout = 10 * time.Second

func (c composer) aggregatorConfig() *otel.Config {
	config := c.baseConfig()
	limiter := memoryLimiter(c.Aggregator.Memory)
	batch := otel.Batch{Timeout: new(time.Duration(c.Batch.TimeoutSeconds) * time.Second), Size: new(int64(c.Batch.Size)), MaxSize: new(int64(c.Batch.MaxSize))}
	otlp := otel.OTLPReceiver{Protocols: otel.OTLPProtocols{
		// An agent sends up to 100 lines at once, each of up to 1 MiB. With the default limit of 4 MiB, a larger
		// message would be dropped whole.
		GRPC: otel.Listener{Endpoint: listenOn(grpcPort), MaxMessageMiB: 128},
		HTTP: otel.Listener{Endpoint: listenOn(httpPort)},
	}}

	if c.Logs != nil {
		labelEvents := otel.Named{Name: "events", Component: otel.Transform{
			ErrorMode: "ignore",
			Logs:      []string{`set(log.attributes["log_type"], "event") where log.attributes["k8s.event.uid"] != nil`},
		}}
		config.AddPipeline(otel.Pipeline{
			ID:         "logs",
			Receivers:  []otel.Component{otlp, otel.KubernetesEvents{AuthType: "serviceAccount"}},
			Processors: []otel.Component{limiter, labelEvents, batch},
			Exporters:  []otel.Component{c.sendOTLP("logs", c.LogsEndpoint)},
		})
	}
	if c.TracesEndpoint != "" {
		// Spans are not batched again: their senders have done that, and people wait to see them.
		config.AddPipeline(otel.Pipeline{
			ID: "traces", Receivers: []otel.Component{otlp}, Processors: []otel.Component{limiter}, Exporters: []otel.Component{c.sendOTLP("traces", c.TracesEndpoint)},
		})
	}
	if c.Metrics != nil {
		for _, pipeline := range c.metricsPipelines(otlp, limiter, batch) {
			config.AddPipeline(pipeline)
		}
	}
	return config
}

func (c composer) sendOTLP(signal, endpoint string) otel.Component {
	return otel.Named{Name: signal, Component: otel.OTLPHTTP{
		Endpoint: otel.Text(endpoint),
		Delivery: otel.Delivery{Queue: sendingQueue(c.Aggregator.Queue), Retry: &otel.Retry{Enabled: true, GiveUpAfter: 5 * time.Minute}},
	}}
}

func (c composer) metricsPipelines(otlp, limiter, batch otel.Component) []otel.Pipeline {
	write := otel.RemoteWrite{Endpoint: otel.Text(c.Metrics.RemoteWrite), ResourceAsLabels: otel.Switch{Enabled: true}}
	if wal := c.Metrics.WAL; wal != nil {
		write.WAL = &otel.WAL{Directory: walDir, BufferSize: wal.BufferSize, Truncate: wal.Truncate}
	}
	pipelines := []otel.Pipeline{{ID: "metrics/internal", Receivers: []otel.Component{otlp}, Processors: []otel.Component{limiter, batch}, Exporters: []otel.Component{write}}}

	scrapers := append(scraper("additional", c.staticJobs()), scraper("discovered", c.Scrapes.Jobs)...)
	if len(scrapers) == 0 {
		return pipelines
	}
	// kube-state-metrics turns whole annotations into labels, which backends refuse for their size.
	dropAnnotations := otel.Named{Name: "metrics", Component: otel.Filter{
		ErrorMode: "ignore",
		Metrics:   []string{`IsMatch(metric.name, "^kube.+annotations")`},
	}}
	return append(pipelines, otel.Pipeline{ID: "metrics/external", Receivers: scrapers, Processors: []otel.Component{limiter, dropAnnotations, batch}, Exporters: []otel.Component{write}})
}

// scraper returns a Prometheus receiver for the jobs. It returns none if there are no jobs, because the collector
// refuses an empty receiver.
func scraper(name string, jobs []otel.ScrapeJob) []otel.Component {
	if len(jobs) == 0 {
		return nil
	}
	return []otel.Component{otel.Named{Name: name, Component: otel.Prometheus{Config: otel.PrometheusConfig{Jobs: jobs}}}}
}

func (c composer) staticJobs() []otel.ScrapeJob {
	var jobs []otel.ScrapeJob
	for _, job := range c.Metrics.Jobs {
		jobs = append(jobs, otel.ScrapeJob{
			Name:     otel.Text(job.Name),
			Interval: model.Duration(job.Interval),
			Timeout:  model.Duration(min(job.Interval, staticScrapeTimeout)),
			Static:   []otel.StaticTargets{{Targets: otel.Texts(job.Targets)}},
		})
	}
	return jobs
}
