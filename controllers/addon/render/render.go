// Package render turns an Addon and the text of its source into a plan. It is pure.
package render

import (
	"fmt"
	"strings"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/controllers/engine/plan"
	"github.com/usher-operator/usher/internal/addon"
	"github.com/usher-operator/usher/internal/addon/manifest"
)

// Facts are what was read for an Addon.
type Facts struct {
	// Files are the text of a ConfigMap or a package.
	Files []manifest.File
	// Version is that of the package, and ConfigMap records the ConfigMap.
	Version   string
	ConfigMap *addonv1.ConfigMapSource

	UsherVersion string
}

// Plan returns the Addon's objects in the order of applying.
func Plan(obj *addonv1.Addon, settings addon.Settings, facts Facts) (plan.Plan, error) {
	spec, objects := obj.Spec, settings.Inline
	if spec.Source.Inline == nil {
		bundle := manifest.Build(facts.Files, settings.Pipeline)
		if len(bundle.Errors) > 0 {
			return plan.Plan{}, plan.Stall(addonv1.ReasonInvalidManifests, "%s: %s", describeSource(spec.Source, facts), summarize(bundle.Errors))
		}
		objects = bundle.Objects
	}
	for _, object := range objects {
		if !object.MinVersion.MetBy(facts.UsherVersion) {
			return plan.Plan{}, plan.Stall(addonv1.ReasonVersionMismatch, "%s needs Usher %s and this is %s: upgrade Usher", object, object.MinVersion, facts.UsherVersion)
		}
	}
	return plan.Plan{
		Stages:   stages(objects, spec),
		Revision: describeSource(spec.Source, facts),
		NoPrune:  spec.Prune != nil && !*spec.Prune,
	}, nil
}

func describeSource(source addonv1.Source, facts Facts) string {
	switch {
	case source.Package != nil:
		return fmt.Sprintf("package %s %s", source.Package.Name, facts.Version)
	case source.ConfigMapRef != nil:
		return "ConfigMap " + source.ConfigMapRef.Name
	}
	return ""
}

// summarize keeps a condition's message short enough for kubectl get.
func summarize(findings []manifest.Finding) string {
	const most = 3
	var texts []string
	for _, finding := range findings[:min(len(findings), most)] {
		texts = append(texts, finding.String())
	}
	if len(findings) > most {
		texts = append(texts, "and more")
	}
	return strings.Join(texts, "; ")
}
