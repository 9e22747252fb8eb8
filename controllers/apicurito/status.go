package apicurito

import (
	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/controllers/apicurito/render"
	"github.com/usher-operator/usher/controllers/engine"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/version"
)

type outcome = engine.Outcome[apicurito.Settings, render.Facts]

// summarize sets the status fields that are Apicurito's own. The engine sets the conditions.
func summarize(obj *v1alpha1.Apicurito, pass outcome) {
	status := &obj.Status
	status.Phase = phase(status.Phase, pass)
	status.Version = version.String()
	// These describe what runs, so an edit that could not be applied leaves them alone.
	if pass.Applied && pass.Settings != nil && pass.Facts != nil {
		status.URL = render.URL(*pass.Settings, pass.Facts.Hosts)
		status.Exposure = pass.Settings.Expose.Type
		status.Image, status.GeneratorImage = pass.Settings.UI.Image, pass.Settings.Generator.Image
	}
}

func phase(previous v1alpha1.Phase, pass outcome) v1alpha1.Phase {
	switch {
	case pass.State == engine.Ready:
		return v1alpha1.PhaseInstalled
	case pass.State == engine.Failing || pass.State == engine.Stalled:
		return v1alpha1.PhaseInstallError
	case !pass.Applied && (previous == "" || previous == v1alpha1.PhaseStarting):
		return v1alpha1.PhaseStarting
	default:
		return v1alpha1.PhaseInstalling
	}
}
