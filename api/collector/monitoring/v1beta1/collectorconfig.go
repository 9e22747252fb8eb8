package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CollectorConfig says which metrics the Collectors that name it collect.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:metadata:annotations="usher.dev/served-by=usher"
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.spec.remoteWriteEndpoint`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CollectorConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +optional
	Spec CollectorConfigSpec `json:"spec,omitzero"`
	// +optional
	Status CollectorConfigStatus `json:"status,omitzero"`
}

// CollectorConfigList is a list of CollectorConfigs.
//
// +kubebuilder:object:root=true
type CollectorConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []CollectorConfig `json:"items"`
}

// CollectorConfigStatus exists so that exported manifests still apply. Usher never writes it, and reports in the
// Collector's status instead.
type CollectorConfigStatus struct {
	// +optional
	Phase string `json:"phase,omitempty"`
	// +optional
	Message string `json:"message,omitempty"`
	// +optional
	// +listType=atomic
	Conditions []string `json:"conditions,omitempty"`
}

// CollectorConfigSpec chooses the metrics to collect and where to write them.
type CollectorConfigSpec struct {
	// RemoteWriteEndpoint is the full Prometheus remote-write URL. It is required.
	// +optional
	RemoteWriteEndpoint string `json:"remoteWriteEndpoint,omitempty"`

	// PrometheusDiscovery chooses the ServiceMonitors and PodMonitors to follow.
	// +optional
	PrometheusDiscovery PrometheusDiscovery `json:"prometheusDiscovery,omitzero"`

	// +optional
	OTELSpec OTELSpec `json:"otelSpec,omitzero"`
}

// PrometheusDiscovery chooses monitors.
type PrometheusDiscovery struct {
	// NamespaceSelector names the namespaces whose ServiceMonitors and PodMonitors are followed. The
	// default is all namespaces.
	// +optional
	// +listType=atomic
	NamespaceSelector []string `json:"namespaceSelector,omitempty"`
}

// OTELSpec holds further sources of metrics, and the write-ahead log.
type OTELSpec struct {
	// HostMetrics collects the metrics of each node and its kubelet.
	// +optional
	HostMetrics bool `json:"hostMetrics,omitempty"`

	// AdditionalScrapeConfigs are scrape jobs with fixed targets.
	// +optional
	// +listType=atomic
	AdditionalScrapeConfigs []ScrapeConfig `json:"additionalScrapeConfigs,omitempty"`

	// WAL buffers samples on the aggregator's disk.
	// +optional
	WAL WAL `json:"wal,omitzero"`
}

// ScrapeConfig is one scrape job.
type ScrapeConfig struct {
	// JobName is the value of the job label. It is required, and unique in the list.
	// +optional
	JobName string `json:"jobName,omitempty"`

	// Targets are host:port addresses, scraped over HTTP at /metrics.
	// +optional
	// +listType=atomic
	Targets []string `json:"targets,omitempty"`

	// ScrapeInterval is a duration such as 30s. The default is 1m.
	// +optional
	ScrapeInterval string `json:"scrapeInterval,omitempty"`
}

// WAL is the remote-write exporter's write-ahead log.
type WAL struct {
	// Enabled turns the log on.
	// +optional
	Enabled bool `json:"enabled,omitempty"`

	// BufferSize is the number of entries read before the log is truncated. The default is 300.
	// +optional
	BufferSize int32 `json:"bufferSize,omitempty" validate:"min=0,max=1048576"`

	// TruncateFrequency is the time between truncations. The default is one minute.
	// +optional
	TruncateFrequency Duration `json:"truncateFrequency,omitzero"`
}

// Duration is a length of time, which is the sum of its seconds and its nanoseconds.
type Duration struct {
	// +optional
	Seconds int64 `json:"seconds,omitempty" validate:"min=0,max=2147483647"`
	// +optional
	Nanos int32 `json:"nanos,omitempty" validate:"min=0,max=999999999"`
}
