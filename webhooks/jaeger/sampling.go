package jaeger

import (
	"encoding/json"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/fieldrules"
	"github.com/usher-operator/usher/internal/suggest"
	"github.com/usher-operator/usher/webhooks"
)

var samplingPath = specPath.Child("sampling", "options")

// admitSampling checks the sampling strategies. It is strict because Jaeger does not fail on a mistake in them, but
// falls back to sampling one trace in a thousand.
func (a *admission) admitSampling() {
	file := a.freeForm(a.spec.Sampling.Options, samplingPath)
	a.settings.Sampling = file
	if len(file) == 0 {
		a.settings.Sampling = map[string]any{"default_strategy": map[string]any{"type": "probabilistic", "param": 1}}
		return
	}
	a.fieldsOf(file, samplingPath, "default_strategy", "service_strategies")
	if strategy := file["default_strategy"]; strategy != nil {
		a.admitSamplingStrategy(strategy, samplingPath.Child("default_strategy"), "")
	} else {
		a.Warn(samplingPath.Child("default_strategy"), "is not set, so services without a strategy of their own sample one trace in a thousand")
	}
	a.admitSamplingStrategies(file["service_strategies"], samplingPath.Child("service_strategies"), "service")
}

// admitSamplingStrategies checks a list of strategies. subject is the key that names each entry, either
// service or operation.
func (a *admission) admitSamplingStrategies(content any, path *field.Path, subject string) {
	strategies, ok := content.([]any)
	if !ok && content != nil {
		a.Invalid(path, webhooks.Hidden, "must be a list: start each entry with a dash")
	}
	seen := map[string]bool{}
	for i, strategy := range strategies {
		name := a.admitSamplingStrategy(strategy, path.Index(i), subject)
		if seen[name] && name != "" {
			a.Warn(path.Index(i).Child(subject), "%q has an earlier entry, and only one of them counts", name)
		}
		seen[name] = true
	}
}

// admitSamplingStrategy checks one strategy, and returns the name of its service or operation. subject
// is empty for the default strategy.
func (a *admission) admitSamplingStrategy(content any, path *field.Path, subject string) string {
	known := map[string][]string{
		"":          {"type", "param", "operation_strategies"},
		"service":   {"service", "type", "param", "operation_strategies"},
		"operation": {"operation", "type", "param"},
	}
	strategy := a.fieldsOf(content, path, known[subject]...)
	if strategy == nil {
		return ""
	}
	name, _ := strategy[subject].(string)
	if name == "" && subject != "" {
		a.Required(path.Child(subject), "name the %s, as a string", subject)
	}
	a.admitRate(strategy, path)
	if subject != "operation" {
		a.admitSamplingStrategies(strategy["operation_strategies"], path.Child("operation_strategies"), "operation")
	} else if strategy["type"] == "ratelimiting" {
		a.Warn(path.Child("type"), "has no effect: Jaeger samples an operation only by probability")
	}
	return name
}

func (a *admission) admitRate(strategy map[string]any, path *field.Path) {
	kind, _ := strategy["type"].(string)
	if kind == "const" {
		a.Invalid(path.Child("type"), kind, "is a sampler of clients, which Jaeger does not serve: use probabilistic, with param 1 for every trace")
	} else {
		a.Add(fieldrules.CheckValue(kind, "oneof=probabilistic ratelimiting", path.Child("type"))...)
	}
	number, _ := strategy["param"].(json.Number)
	param, err := number.Float64()
	at := path.Child("param")
	switch {
	case strategy["param"] == nil:
		a.Required(at, "give the probability, or the number of traces a second")
	case err != nil:
		a.Invalid(at, strategy["param"], "must be a number, without quotes")
	case kind == "probabilistic" && param > 1 && param <= 100:
		a.Invalid(at, param, "is a probability from 0 to 1: for %v%%, write %v", param, param/100)
	case kind == "probabilistic" && (param < 0 || param > 1):
		a.Invalid(at, param, "is a probability from 0 to 1, such as 0.25")
	case param < 0 || param > math.MaxInt16:
		a.Invalid(at, param, "is a number of traces a second, from 0 to %d", math.MaxInt16)
	case kind == "ratelimiting" && param != math.Trunc(param):
		a.Warn(at, "Jaeger serves whole traces a second, so this counts as %v", math.Trunc(param))
	}
}

// fieldsOf checks that content is a map with known keys, and returns it.
func (a *admission) fieldsOf(content any, path *field.Path, known ...string) map[string]any {
	fields, ok := content.(map[string]any)
	if !ok {
		a.Invalid(path, webhooks.Hidden, "must be a map with the keys %v", known)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) {
			a.Invalid(path.Child(key), key, "unknown key: %s", suggest.OneOf(key, known))
		}
	}
	return fields
}
