package jaeger

import (
	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/controllers/jaeger/render"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/webhooks"
	jaegerrules "github.com/usher-operator/usher/webhooks/jaeger"
)

// resolve adds the options that are set in Secrets and ConfigMaps. Jaeger v1 also read every option from an environment
// variable, so a key such as ES_SERVER_URLS sets an option. Admission cannot see those keys, because it reads no other
// objects.
func resolve(obj *jaegerv1.Jaeger, admitted settings.Settings, facts render.Facts) (settings.Settings, error) {
	if len(facts.Sources) == 0 {
		return admitted, nil
	}
	var report webhooks.Report
	resolved := jaegerrules.Resolve(obj, admitted, facts.Sources, &report)
	if report.Failed() {
		return admitted, plan.Stall(reasonInvalidVariables, "with the keys of its Secrets and ConfigMaps, the spec is invalid: %v", report.Errors.ToAggregate())
	}
	return resolved, nil
}
