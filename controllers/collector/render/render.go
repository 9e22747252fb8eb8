// Package render turns a Collector's settings into its children. It is pure.
package render

import (
	"github.com/usher-operator/usher/controllers/collector/monitors"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/collector"
)

// Facts is what a Collector depends on beyond its own spec.
type Facts struct {
	// Image is the image to run.
	Image     string
	OpenShift bool
	// Logs and Metrics are the CollectorConfigs that it names. Each is nil if its signal is off.
	Logs    *collector.Logs
	Metrics *collector.Metrics
	Scrapes monitors.Scrapes
}

// composer is everything that rendering one Collector takes.
type composer struct {
	name string
	collector.Settings
	Facts
}

// Plan returns the children of the Collector called name.
func Plan(name string, settings collector.Settings, facts Facts) (plan.Plan, error) {
	c := composer{name: name, Settings: settings, Facts: facts}
	var tiers []func() (tier, error)
	if !c.Idle() {
		tiers = append(tiers, c.aggregator)
	}
	if c.Logs != nil || c.hostMetrics() {
		tiers = append(tiers, c.agent)
	}

	// Workloads come second, so that no pod starts before its rights and its configuration exist.
	support, workloads := plan.Stage{Objects: []plan.Object{{Manifest: c.service()}}}, plan.Stage{}
	for _, build := range tiers {
		t, err := build()
		if err != nil {
			return plan.Plan{}, err
		}
		support.Objects = append(support.Objects, t.support...)
		workloads.Objects = append(workloads.Objects, t.workload)
	}
	return plan.Plan{Stages: []plan.Stage{support, workloads}}, nil
}

// tier is the children of the agent or of the aggregator.
type tier struct {
	support  []plan.Object
	workload plan.Object
}

func (c composer) hostMetrics() bool {
	return c.Metrics != nil && c.Metrics.Host
}
