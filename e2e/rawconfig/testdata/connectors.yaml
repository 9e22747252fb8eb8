allInOne:
  config:
    connectors:
      forward: {}
      spanmetrics:
        namespace: spans
        aggregation_temporality: AGGREGATION_TEMPORALITY_DELTA
        metric_timestamp_cache_size: 100
        metrics_flush_interval: 15s
        resource_metrics_cache_size: 100
        dimensions: [{name: http.method, default: GET}, {name: http.route}]
        histogram: {unit: ms, explicit: {buckets: [10ms, 1s]}}
        exemplars: {enabled: true, max_per_data_point: 2}
        events: {enabled: true, dimensions: [{name: exception.type}]}
    processors:
      attributes/metrics:
        include: {match_type: regexp, metric_names: [spans.*]}
        actions: [{action: delete, key: http.route}]
      filter/metrics:
        metrics:
          exclude: {match_type: strict, metric_names: [spans.events]}
    exporters:
      prometheus:
        endpoint: 0.0.0.0:8889
        const_labels: {cluster: east}
        metric_expiration: 10m
        translation_strategy: UnderscoreEscapingWithSuffixes
        resource_to_telemetry_conversion: {enabled: true}
    service:
      pipelines:
        traces: {exporters: [jaeger_storage_exporter, forward]}
        traces/counted: {receivers: [forward], exporters: [spanmetrics]}
        metrics: {receivers: [spanmetrics], processors: [attributes/metrics, filter/metrics], exporters: [prometheus]}
