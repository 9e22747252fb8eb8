// Package addon holds the admission rules of the Addon kind.
package addon

import (
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/internal/addon"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/webhooks"
)

// +kubebuilder:webhook:name=maddon.usher.dev,path=/mutate-usher-dev-v1alpha1-addon,mutating=true,failurePolicy=fail,sideEffects=None,timeoutSeconds=5,groups=usher.dev,resources=addons,verbs=create;update,versions=v1alpha1,admissionReviewVersions=v1
// +kubebuilder:webhook:name=vaddon.usher.dev,path=/validate-usher-dev-v1alpha1-addon,mutating=false,failurePolicy=fail,sideEffects=None,timeoutSeconds=5,groups=usher.dev,resources=addons,verbs=create;update,versions=v1alpha1,admissionReviewVersions=v1

// New returns the admission of Addons.
func New() *webhooks.Admission[*addonv1.Addon, addon.Settings] {
	return webhooks.New[*addonv1.Addon, addon.Settings](addonv1.AddonKind, rules{})
}

type rules struct{}

var _ webhooks.AccessRules[*addonv1.Addon] = rules{}

var specPath = field.NewPath("spec")

func (rules) Admit(obj *addonv1.Addon, _ platform.Facts, report *webhooks.Report) addon.Settings {
	spec := &obj.Spec
	admitAccount(spec, report)
	admitLifecycle(spec, report)
	admitSource(&spec.Source, report)
	settings := addon.Settings{DependsOn: admitDependencies(obj, report), MinVersion: admitMinVersion(spec, report)}

	var sound bool
	if settings.Pipeline, sound = admitPipeline(obj, report); sound {
		settings.Inline = admitManifests(spec, settings.Pipeline, report)
	}
	return settings
}

// Access requires the right to impersonate the service account for any change to the spec, because every field affects
// what Usher does as that account.
func (rules) Access(old, obj *addonv1.Addon) []webhooks.Access {
	if old != nil && equality.Semantic.DeepEqual(old.Spec, obj.Spec) {
		return nil
	}
	return []webhooks.Access{{
		Path: specPath.Child("serviceAccountName"),
		Attributes: authorizationv1.ResourceAttributes{
			Verb: "impersonate", Resource: "serviceaccounts", Namespace: obj.Namespace, Name: obj.Spec.ServiceAccountName,
		},
		Why: "the Addon is applied with this account's rights",
	}}
}

// NeedsFinalizer implements webhooks.FinalizerRules. The objects may still have their owner
// references when an Addon that orphans them is deleted, and the finalizer gives time to remove those.
func (rules) NeedsFinalizer(obj *addonv1.Addon) bool {
	return obj.Spec.DeletionPolicy == addonv1.DeletionPolicyOrphan
}

// Lifecycle is the part of the spec that the reconciler needs even while the rest is invalid.
type Lifecycle struct {
	// ServiceAccount is empty unless the spec has a valid name.
	ServiceAccount string
	Interval       time.Duration
	Orphan         bool
}

// ReadLifecycle reads the Lifecycle of a spec that may be invalid, and errs on the safe side. An invalid account name
// gives no account, and an invalid deletion policy orphans the objects.
func ReadLifecycle(spec addonv1.AddonSpec) Lifecycle {
	var report webhooks.Report
	var lifecycle Lifecycle
	if admitAccount(&spec, &report); !report.Failed() {
		lifecycle.ServiceAccount = spec.ServiceAccountName
	}
	lifecycle.Interval = admitLifecycle(&spec, &report)
	lifecycle.Orphan = spec.DeletionPolicy != addonv1.DeletionPolicyDelete
	return lifecycle
}
