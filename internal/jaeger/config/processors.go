package config

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/otel"
	"github.com/usher-operator/usher/internal/suggest"
)

// processorKeys lists the top-level keys of Jaeger 2.12's processors.
func processorKeys(kind string) []string {
	return strings.Fields(map[string]string{
		"batch":          "timeout send_batch_size send_batch_max_size metadata_keys metadata_cardinality_limit",
		"memory_limiter": "check_interval limit_mib spike_limit_mib limit_percentage spike_limit_percentage min_gc_interval_when_soft_limited min_gc_interval_when_hard_limited",
		"attributes":     "actions include exclude",
		"filter":         "error_mode traces metrics logs spans",
		"tail_sampling":  "decision_wait num_traces block_on_overflow expected_new_traces_per_sec policies decision_cache sample_on_first_match",
	}[kind])
}

// checkProcessor checks the top-level settings of a processor. Only processors are checked this closely, because most
// overlays are written for them.
func (c *checker) checkProcessor(name string, content any, path *field.Path) {
	fields := c.fields(content, path, processorKeys(otel.TypeOf(name))...)
	for _, key := range []string{"timeout", "check_interval", "decision_wait"} {
		text, _ := fields[key].(string)
		if _, err := time.ParseDuration(text); fields[key] != nil && err != nil && !strings.Contains(text, "${") {
			c.Invalid(path.Child(key), fields[key], "write a duration with a unit from ms to h, such as 10s")
		}
	}
	switch otel.TypeOf(name) {
	case "memory_limiter":
		if fields["check_interval"] == nil || fields["limit_mib"] == nil && fields["limit_percentage"] == nil {
			c.Required(path, "set check_interval, and limit_mib or limit_percentage")
		}
	case "attributes":
		if merged, _ := c.config.Processors[name].(otel.Tree); merged["actions"] == nil {
			c.Required(path.Child("actions"), "give at least one action")
		}
	case "tail_sampling":
		c.checkPolicies(fields["policies"], path.Child("policies"))
	}
}

func (c *checker) checkPolicies(content any, path *field.Path) {
	types := strings.Fields("always_sample latency numeric_attribute probabilistic status_code string_attribute rate_limiting composite and drop span_count trace_state boolean_attribute ottl_condition")
	policies, _ := content.([]any)
	if len(policies) == 0 {
		c.Required(path, "give a list of policies: with none, every trace is dropped")
	}
	for i, item := range policies {
		policy, _ := item.(map[string]any)
		if kind, _ := policy["type"].(string); !slices.Contains(types, kind) {
			c.Invalid(path.Index(i).Child("type"), kind, "%s", suggest.OneOf(kind, types))
			return
		}
	}
}
