// Package apicurito holds the admission rules of the Apicurito kind.
package apicurito

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/apicurito"
	"github.com/usher-operator/usher/internal/fieldrules"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/internal/policy"
	"github.com/usher-operator/usher/webhooks"
)

// +kubebuilder:webhook:name=mapicurito.usher.dev,path=/mutate-apicur-io-v1alpha1-apicurito,mutating=true,groups=apicur.io,versions=v1alpha1,resources=apicuritoes,verbs=create;update,failurePolicy=fail,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1
// +kubebuilder:webhook:name=vapicurito.usher.dev,path=/validate-apicur-io-v1alpha1-apicurito,mutating=false,groups=apicur.io,versions=v1alpha1,resources=apicuritoes,verbs=create;update,failurePolicy=fail,sideEffects=None,timeoutSeconds=5,admissionReviewVersions=v1

var specPath = field.NewPath("spec")

// Rules admit Apicuritoes.
type Rules struct {
	// UIImage and GeneratorImage are the images for a spec that names none. They are never stored in the spec.
	UIImage, GeneratorImage string
	// Policy is the administrator's limits, or nil for none.
	Policy *policy.Policy
}

// NewRules returns the rules with the images that the Apicurito operator ships.
func NewRules() *Rules {
	return &Rules{
		UIImage:        "docker.io/apicurio/apicurito-ui:1.2.4",
		GeneratorImage: "docker.io/apicurio/fuse-apicurito-generator:latest",
	}
}

// Admission returns the admission that runs these rules.
func (r *Rules) Admission() *webhooks.Admission[*v1alpha1.Apicurito, apicurito.Settings] {
	return webhooks.New(v1alpha1.GroupVersion.WithKind("Apicurito"), r)
}

// Admit implements webhooks.Rules.
func (r *Rules) Admit(obj *v1alpha1.Apicurito, facts platform.Facts, report *webhooks.Report) apicurito.Settings {
	spec := &obj.Spec
	admitName(obj, report)
	report.Add(fieldrules.Check(spec, specPath)...)
	report.Add(podspec.ValidateImage(spec.Image, specPath.Child("image"))...)
	report.Add(podspec.ValidateImage(spec.GeneratorImage, specPath.Child("generatorImage"))...)
	report.Add(podspec.ValidatePullSecrets(spec.ImagePullSecrets, specPath.Child("imagePullSecrets"))...)

	settings := apicurito.Settings{
		Replicas: ptr.Deref(spec.Size, 1),
		UI: apicurito.Component{
			Image:     cmp.Or(spec.Image, r.UIImage),
			Resources: admitResources(spec.ResourcesUI, uiResources(), specPath.Child("resourcesUI"), report),
		},
		Generator: apicurito.Component{
			Image:     cmp.Or(spec.GeneratorImage, r.GeneratorImage),
			Resources: admitResources(spec.ResourcesGenerator, generatorResources(), specPath.Child("resourcesGenerator"), report),
		},
		PullSecrets:  secretNames(spec.ImagePullSecrets),
		GeneratorURL: spec.GeneratorURL,
		Expose:       admitExpose(obj, facts, report),
	}
	admitGeneratorURL(settings, report)
	report.Objecting().Add(checkPolicy(r.Policy, spec, settings.Expose.Type)...)
	return settings
}

// secretNames returns the distinct names in sorted order, so that reordering the list does not restart the pods.
func secretNames(secrets []corev1.LocalObjectReference) []string {
	var names []string
	for _, secret := range podspec.DistinctPullSecrets(secrets) {
		names = append(names, secret.Name)
	}
	slices.Sort(names)
	return names
}

// admitName refuses a name from which no Service name can be made.
func admitName(obj metav1.Object, report *webhooks.Report) {
	path, given := field.NewPath("metadata", "name"), obj.GetName()
	if given == "" {
		path, given = field.NewPath("metadata", "generateName"), obj.GetGenerateName()
	}
	if given == "" {
		return // The API server refuses this in its own words.
	}
	if len(validation.IsDNS1035Label(apicurito.GeneratorName(finalName(obj)))) > 0 {
		most := validation.DNS1035LabelMaxLength - len(apicurito.GeneratorName("")) - (len(finalName(obj)) - len(given))
		report.Invalid(path, given, "Services are named after it: use at most %d lower-case letters, digits and dashes, starting with a letter", most)
	}
}

// finalName returns the object's name. If the API server has yet to generate the name, it returns a
// stand-in of the same length.
func finalName(obj metav1.Object) string {
	const randomLength = 5
	return cmp.Or(obj.GetName(), obj.GetGenerateName()+strings.Repeat("x", randomLength))
}
