package monitors

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/usher-operator/usher/internal/collector"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/strict"
)

// spec is the part of prometheus-operator's ServiceMonitor and PodMonitor that Usher honours.
type spec struct {
	Selector          metav1.LabelSelector `json:"selector"`
	NamespaceSelector struct {
		Any        bool     `json:"any"`
		MatchNames []string `json:"matchNames"`
	} `json:"namespaceSelector"`

	Endpoints           []endpoint `json:"endpoints"`
	PodMetricsEndpoints []endpoint `json:"podMetricsEndpoints"`

	JobLabel        string   `json:"jobLabel"`
	TargetLabels    []string `json:"targetLabels"`
	PodTargetLabels []string `json:"podTargetLabels"`

	SampleLimit           uint32 `json:"sampleLimit"`
	TargetLimit           uint32 `json:"targetLimit"`
	LabelLimit            uint32 `json:"labelLimit"`
	LabelNameLengthLimit  uint32 `json:"labelNameLengthLimit"`
	LabelValueLengthLimit uint32 `json:"labelValueLengthLimit"`
}

type endpoint struct {
	Port       string              `json:"port"`
	PortNumber int32               `json:"portNumber"`
	TargetPort *intstr.IntOrString `json:"targetPort"`
	Scheme     string              `json:"scheme"`
	Path       string              `json:"path"`
	Params     map[string][]string `json:"params"`

	Interval        string `json:"interval"`
	ScrapeTimeout   string `json:"scrapeTimeout"`
	HonorLabels     bool   `json:"honorLabels"`
	HonorTimestamps *bool  `json:"honorTimestamps"`
	FollowRedirects *bool  `json:"followRedirects"`
	EnableHTTP2     *bool  `json:"enableHttp2"`
	FilterRunning   *bool  `json:"filterRunning"`

	Relabelings       []relabeling `json:"relabelings"`
	MetricRelabelings []relabeling `json:"metricRelabelings"`

	BearerTokenSecret keySelector `json:"bearerTokenSecret"`
	Authorization     struct {
		Type        string      `json:"type"`
		Credentials keySelector `json:"credentials"`
	} `json:"authorization"`
	BasicAuth struct {
		Username keySelector `json:"username"`
		Password keySelector `json:"password"`
	} `json:"basicAuth"`
	TLSConfig tlsConfig `json:"tlsConfig"`

	// These are read only to be refused.
	BearerTokenFile string         `json:"bearerTokenFile"`
	OAuth2          map[string]any `json:"oauth2"`
	ProxyURL        string         `json:"proxyUrl"`
}

type tlsConfig struct {
	CA                 secretOrConfigMap `json:"ca"`
	Cert               secretOrConfigMap `json:"cert"`
	KeySecret          keySelector       `json:"keySecret"`
	ServerName         string            `json:"serverName"`
	InsecureSkipVerify bool              `json:"insecureSkipVerify"`

	// These are read only to be refused.
	CAFile   string `json:"caFile"`
	CertFile string `json:"certFile"`
	KeyFile  string `json:"keyFile"`
}

type secretOrConfigMap struct {
	Secret    keySelector `json:"secret"`
	ConfigMap keySelector `json:"configMap"`
}

// keySelector is unset if it has no name: Go clients store an empty one in every endpoint.
type keySelector struct {
	Name string `json:"name"`
	Key  string `json:"key"`
	// Optional is accepted without a warning, but a missing key always leaves the endpoint out.
	Optional bool `json:"optional"`
}

type relabeling struct {
	Action       string   `json:"action"`
	SourceLabels []string `json:"sourceLabels"`
	Separator    *string  `json:"separator"`
	Regex        string   `json:"regex"`
	Modulus      uint32   `json:"modulus"`
	TargetLabel  string   `json:"targetLabel"`
	Replacement  *string  `json:"replacement"`
}

// monitor is a monitor of either kind whose common part has been checked.
type monitor struct {
	spec
	namespace, name string
	ofPods          bool
	endpoints       []endpoint
	requirements    labels.Requirements
}

const maxEndpoints = 50

// parse also returns a warning for each field that is ignored.
func parse(object *unstructured.Unstructured) (*monitor, []string, error) {
	m := &monitor{namespace: object.GetNamespace(), name: object.GetName(), ofPods: object.GetKind() == platform.PodMonitor.Kind}
	warnings, err := decode(object.Object["spec"], &m.spec)
	if err != nil {
		return nil, nil, err
	}
	m.endpoints = m.Endpoints
	if m.ofPods {
		m.endpoints = m.PodMetricsEndpoints
	}
	if len(m.endpoints) > maxEndpoints {
		return nil, nil, unusablef("it has %d endpoints and the limit is %d", len(m.endpoints), maxEndpoints)
	}

	selector, err := metav1.LabelSelectorAsSelector(&m.Selector)
	if err != nil {
		return nil, nil, Unusable("spec.selector is not a valid label selector")
	}
	m.requirements, _ = selector.Requirements()
	// Requirements on one key come in no fixed order, and the same monitor must always give the same text.
	slices.SortFunc(m.requirements, func(a, b labels.Requirement) int { return strings.Compare(a.String(), b.String()) })
	for _, name := range m.NamespaceSelector.MatchNames {
		if len(validation.IsDNS1123Label(name)) > 0 {
			return nil, nil, unusablef("spec.namespaceSelector.matchNames: %q is not a namespace name", name)
		}
	}
	return m, warnings, nil
}

func decode(content any, into *spec) (warnings []string, err error) {
	text, err := json.Marshal(content)
	if err != nil {
		return nil, fmt.Errorf("encoding a monitor: %w", err)
	}
	if len(text) > monitorBudget.config {
		return nil, unusablef("its spec is larger than %d KiB", monitorBudget.config>>10)
	}
	if at := unsafeText(content, "spec"); at != "" {
		return nil, unusablef("%s holds a line break or other text that the collector cannot load", at)
	}
	unknown, errs := strict.Decode(text, into)
	if len(errs) > 0 {
		return nil, unusablef("its spec cannot be read: %s", strings.TrimSpace(errs[0].Field+" "+errs[0].Detail))
	}
	for _, path := range unknown {
		warnings = append(warnings, fmt.Sprintf("spec.%s is not supported, and is ignored", path))
	}
	return warnings, nil
}

// unsafeText returns the path of the first key or value that may not go into a configuration, if any.
func unsafeText(value any, at string) string {
	switch value := value.(type) {
	case string:
		if !collector.SafeText(value) {
			return at
		}
	case []any:
		for i, item := range value {
			if found := unsafeText(item, fmt.Sprintf("%s[%d]", at, i)); found != "" {
				return found
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !collector.SafeText(key) || len(key) > maxKeyLength {
				return at
			}
			if found := unsafeText(value[key], at+"."+key); found != "" {
				return found
			}
		}
	}
	return ""
}

// maxKeyLength fits any label key, and even with every character escaped stays under YAML's limit of 1024 for a key.
const maxKeyLength = 400
