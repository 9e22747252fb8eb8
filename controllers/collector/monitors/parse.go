package monitors

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	monitoringv1 "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/strict"
)

// spec reads both kinds of monitor. Apart from the name of its list of endpoints,
// a PodMonitor's spec has no field that a ServiceMonitor's lacks.
type spec struct {
	monitoringv1.ServiceMonitorSpec
	Endpoints           []endpoint `json:"endpoints"`
	PodMetricsEndpoints []endpoint `json:"podMetricsEndpoints"`
}

// endpoint is a ServiceMonitor's endpoint, with the one field that only a PodMonitor's has.
type endpoint struct {
	monitoringv1.Endpoint
	PortNumber int32 `json:"portNumber"`
	// OAuth2 is refused whatever it holds. It is left untyped, so that a mistake in it costs only this endpoint.
	OAuth2 map[string]any `json:"oauth2"`
}

// monitor is a ServiceMonitor or a PodMonitor. Its endpoints are checked later, one by one; the rest is valid.
type monitor struct {
	spec
	namespace, name string
	ofPods          bool
	endpoints       []endpoint
	requirements    labels.Requirements
}

const maxEndpoints = 50

// parse reads a monitor, and returns a warning for each field that Usher ignores.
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
	if err := m.checkRanges(); err != nil {
		return nil, nil, err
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
	// Ignored fields are dropped before decoding, so that a mistake in one of them does not cost the monitor.
	kept, ignored := understood.keep(content, "spec")
	if text, err = json.Marshal(kept); err != nil {
		return nil, fmt.Errorf("encoding a monitor: %w", err)
	}
	if _, errs := strict.Decode(text, into); len(errs) > 0 {
		return nil, unusablef("its spec cannot be read: %s", strings.TrimSpace(errs[0].Field+" "+errs[0].Detail))
	}
	for _, path := range ignored {
		warnings = append(warnings, path+" is not supported, and is ignored")
	}
	return warnings, nil
}

// checkRanges makes sure that each count fits the uint32 that it becomes in a scrape job.
func (m *monitor) checkRanges() error {
	err := cmp.Or(
		checkRange("spec.sampleLimit", m.SampleLimit), checkRange("spec.targetLimit", m.TargetLimit), checkRange("spec.labelLimit", m.LabelLimit),
		checkRange("spec.labelNameLengthLimit", m.LabelNameLengthLimit), checkRange("spec.labelValueLengthLimit", m.LabelValueLengthLimit),
	)
	for i, e := range m.endpoints {
		for _, rule := range slices.Concat(e.RelabelConfigs, e.MetricRelabelConfigs) {
			err = cmp.Or(err, checkRange("a modulus in "+m.endpointPath(i), &rule.Modulus))
		}
	}
	return err
}

func checkRange(field string, count *int64) error {
	if count != nil && (*count < 0 || *count > math.MaxUint32) {
		return unusablef("%s is %d, and must be from 0 to %d", field, *count, uint32(math.MaxUint32))
	}
	return nil
}
