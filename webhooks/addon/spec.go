package addon

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/internal/addon/manifest"
	"github.com/usher-operator/usher/internal/duration"
	"github.com/usher-operator/usher/internal/version"
	"github.com/usher-operator/usher/webhooks"
)

const (
	defaultInterval = 5 * time.Minute
	minInterval     = time.Second
)

func admitName(report *webhooks.Report, path *field.Path, name, of string) {
	switch {
	case name == "":
		report.Required(path, "name %s", of)
	case len(validation.IsDNS1123Subdomain(name)) > 0:
		report.Invalid(path, name, "must be the name of %s: lower-case letters, digits, dashes and dots", of)
	}
}

func admitAccount(spec *addonv1.AddonSpec, report *webhooks.Report) {
	admitName(report, specPath.Child("serviceAccountName"), spec.ServiceAccountName, "a service account in the Addon's namespace")
}

// admitLifecycle defaults and checks prune, deletionPolicy and interval. It returns the interval, or the default
// interval if the given one is invalid.
func admitLifecycle(spec *addonv1.AddonSpec, report *webhooks.Report) time.Duration {
	if spec.Prune == nil {
		spec.Prune = new(true)
	}
	spec.DeletionPolicy = cmp.Or(spec.DeletionPolicy, addonv1.DeletionPolicyDelete)
	webhooks.Word(report, specPath.Child("deletionPolicy"), &spec.DeletionPolicy, addonv1.DeletionPolicyDelete, addonv1.DeletionPolicyOrphan)

	path := specPath.Child("interval")
	spec.Interval = cmp.Or(spec.Interval, duration.Format(defaultInterval))
	interval, ok := webhooks.Duration(report, path, &spec.Interval)
	if ok && interval < minInterval {
		report.Invalid(path, spec.Interval, "must be at least 1s; to stop drift checks, set spec.suspend")
	}
	if interval < minInterval {
		return defaultInterval
	}
	return interval
}

func admitDependencies(addon *addonv1.Addon, report *webhooks.Report) []types.NamespacedName {
	var keys []types.NamespacedName
	for i, dependency := range addon.Spec.DependsOn {
		path := specPath.Child("dependsOn").Index(i)
		admitName(report, path.Child("name"), dependency.Name, "another Addon")
		if dependency.Namespace != "" && len(validation.IsDNS1123Label(dependency.Namespace)) > 0 {
			report.Invalid(path.Child("namespace"), dependency.Namespace, "must be the name of a namespace: lower-case letters, digits and dashes")
		}
		key := types.NamespacedName{Namespace: cmp.Or(dependency.Namespace, addon.Namespace), Name: dependency.Name}
		switch {
		case key.Namespace == addon.Namespace && key.Name == addon.Name:
			report.Invalid(path.Child("name"), key.Name, "an Addon that depends on itself would wait for ever: remove this entry")
		case slices.Contains(keys, key):
			report.Warn(path, "%s is listed twice", key)
		default:
			keys = append(keys, key)
		}
	}
	return keys
}

// admitMinVersion checks minOperatorVersion. A version that is newer than this Usher gets only a warning, so that one
// commit can upgrade both Usher and the Addon.
func admitMinVersion(spec *addonv1.AddonSpec, report *webhooks.Report) *manifest.Version {
	if spec.MinOperatorVersion == "" {
		return nil
	}
	path := specPath.Child("minOperatorVersion")
	least, err := manifest.ParseVersion(spec.MinOperatorVersion)
	if err != nil {
		report.Invalid(path, spec.MinOperatorVersion, "must be one version, such as 0.1.0, with no range")
	} else if !least.MetBy(version.String()) {
		report.Warn(path, "this is Usher %s, so nothing is applied until it is upgraded to %s", strings.TrimPrefix(version.String(), "v"), least)
	}
	return least
}
