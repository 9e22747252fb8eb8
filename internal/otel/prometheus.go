package otel

import (
	"strings"

	"github.com/prometheus/common/model"
)

// Prometheus scrapes targets as Prometheus does.
type Prometheus struct {
	Config PrometheusConfig `yaml:"config"`
}

// Type implements Component.
func (Prometheus) Type() string { return "prometheus" }

// PrometheusConfig is Prometheus's own configuration.
type PrometheusConfig struct {
	Jobs []ScrapeJob `yaml:"scrape_configs"`
}

// ScrapeJob is one scrape_config.
type ScrapeJob struct {
	Name     Text              `yaml:"job_name"`
	Interval model.Duration    `yaml:"scrape_interval"`
	Timeout  model.Duration    `yaml:"scrape_timeout"`
	Scheme   string            `yaml:"scheme,omitempty"`
	Path     Text              `yaml:"metrics_path,omitempty"`
	Params   map[string][]Text `yaml:"params,omitempty"`

	HonorLabels     bool  `yaml:"honor_labels,omitempty"`
	HonorTimestamps *bool `yaml:"honor_timestamps,omitempty"`
	FollowRedirects *bool `yaml:"follow_redirects,omitempty"`
	HTTP2           *bool `yaml:"enable_http2,omitempty"`
	ScrapeLimits    `yaml:",inline"`

	Authorization *Authorization `yaml:"authorization,omitempty"`
	BasicAuth     *BasicAuth     `yaml:"basic_auth,omitempty"`
	TLS           ScrapeTLS      `yaml:"tls_config,omitempty"`

	Static        []StaticTargets `yaml:"static_configs,omitempty"`
	Discovery     []Discovery     `yaml:"kubernetes_sd_configs,omitempty"`
	Relabel       []Relabel       `yaml:"relabel_configs,omitempty"`
	MetricRelabel []Relabel       `yaml:"metric_relabel_configs,omitempty"`
}

// Size is the number of bytes that the job adds to a configuration, with the indentation that it has there.
func (j ScrapeJob) Size() (int, error) {
	const indent = len("        - ")
	text, err := encode(j)
	return len(text) + indent*strings.Count(text, "\n"), err
}

// ScrapeLimits fail a scrape that is too large. Zero means no limit.
type ScrapeLimits struct {
	Samples          uint32 `yaml:"sample_limit,omitempty"`
	Targets          uint32 `yaml:"target_limit,omitempty"`
	Labels           uint32 `yaml:"label_limit,omitempty"`
	LabelNameLength  uint32 `yaml:"label_name_length_limit,omitempty"`
	LabelValueLength uint32 `yaml:"label_value_length_limit,omitempty"`
}

// Authorization sets the Authorization header. Like the other credentials, it is read from a file.
type Authorization struct {
	Type Text   `yaml:"type"`
	File string `yaml:"credentials_file"`
}

// BasicAuth is HTTP basic authentication.
type BasicAuth struct {
	UsernameFile string `yaml:"username_file,omitempty"`
	PasswordFile string `yaml:"password_file,omitempty"`
}

// ScrapeTLS configures the scraper's transport.
type ScrapeTLS struct {
	CAFile             string `yaml:"ca_file,omitempty"`
	CertFile           string `yaml:"cert_file,omitempty"`
	KeyFile            string `yaml:"key_file,omitempty"`
	ServerName         Text   `yaml:"server_name,omitempty"`
	InsecureSkipVerify bool   `yaml:"insecure_skip_verify,omitempty"`
}

// StaticTargets are fixed addresses.
type StaticTargets struct {
	Targets []Text `yaml:"targets"`
}

// Discovery finds targets through the API server.
type Discovery struct {
	Role       string              `yaml:"role"`
	Namespaces DiscoveryNamespaces `yaml:"namespaces,omitempty"`
}

// DiscoveryNamespaces limits a Discovery to some namespaces. Without names, it covers all of them.
type DiscoveryNamespaces struct {
	Names []Text `yaml:"names,flow"`
}

// Relabel is one relabelling rule. Zero fields take Prometheus's defaults.
type Relabel struct {
	Action       string `yaml:"action,omitempty"`
	SourceLabels []Text `yaml:"source_labels,omitempty,flow"`
	Separator    *Text  `yaml:"separator,omitempty"`
	Regex        Text   `yaml:"regex,omitempty"`
	Modulus      uint32 `yaml:"modulus,omitempty"`
	TargetLabel  Text   `yaml:"target_label,omitempty"`
	Replacement  *Text  `yaml:"replacement,omitempty"`
}
