// Package addon plugs the Addon kind into the engine: any manifests, applied as a named service account.
package addon

import (
	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/controllers/addon/render"
	"github.com/usher-operator/usher/controllers/engine"
	"github.com/usher-operator/usher/webhooks"
	admission "github.com/usher-operator/usher/webhooks/addon"
)

// Usher needs no right on what an Addon reads or applies: it has only the account's.
//
// +kubebuilder:rbac:groups=usher.dev,resources=addons,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=usher.dev,resources=addons/status,verbs=patch
// +kubebuilder:rbac:groups=usher.dev,resources=addons/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=get;impersonate

const sample = `apiVersion: usher.dev/v1alpha1
kind: Addon
metadata:
  name: greeting
spec:
  serviceAccountName: deployer
  source:
    inline: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: greeting
      data:
        text: hello
`

// Kind describes the kind to the command line.
func Kind() controllers.Kind {
	rules, packages := admission.New(), newPackages()
	return controllers.Kind{
		Name:      "addon",
		OptIn:     true,
		Flags:     packages.bind,
		Reviewers: []webhooks.Reviewer{rules},
		Controller: &engine.Kind[*addonv1.Addon, admission.Settings, render.Facts]{
			Admission: rules,
			Gather:    gatherer{packages}.gather,
			Render:    render.Plan,
			Summarize: summarize,
			Delegate:  delegate,
		},
		Sample: sample,
	}
}

func delegate(addon *addonv1.Addon) engine.Delegation {
	lifecycle := admission.ReadLifecycle(addon.Spec)
	return engine.Delegation{
		ServiceAccount: lifecycle.ServiceAccount,
		Interval:       lifecycle.Interval,
		Suspend:        addon.Spec.Suspend,
		Orphan:         lifecycle.Orphan,
	}
}

func summarize(addon *addonv1.Addon, outcome engine.Outcome[admission.Settings, render.Facts]) {
	if outcome.Facts == nil {
		return
	}
	addon.Status.Version, addon.Status.ConfigMap = outcome.Facts.Version, outcome.Facts.ConfigMap
	if outcome.Applied {
		addon.Status.AppliedVersion = outcome.Facts.Version
	}
}
