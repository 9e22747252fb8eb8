package builtin

import (
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var metadataPath = field.NewPath("metadata")

// CheckMetadata checks the labels and annotations of any object, and the name of a built-in one.
func CheckMetadata(kind schema.GroupKind, obj metav1.Object) field.ErrorList {
	errs := checkLabelsAndAnnotations(obj.GetLabels(), obj.GetAnnotations(), metadataPath)
	if problem := nameProblem(kind, obj.GetName()); problem != "" {
		errs = append(errs, field.Invalid(metadataPath.Child("name"), obj.GetName(), problem))
	}
	return errs
}

func checkLabelsAndAnnotations(labels, annotations map[string]string, path *field.Path) field.ErrorList {
	errs := append(metavalidation.ValidateLabels(labels, path.Child("labels")), apivalidation.ValidateAnnotations(annotations, path.Child("annotations"))...)
	// Both validators go through a map, and a refusal must read the same each time.
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}

// subdomainNamed are the kinds whose names are DNS subdomains. Some others, such as Role, take almost any name.
const subdomainNamed = `ConfigMap Secret ServiceAccount Pod PodTemplate Endpoints LimitRange ResourceQuota PersistentVolume PersistentVolumeClaim
ReplicationController Deployment DaemonSet ReplicaSet Job CronJob HorizontalPodAutoscaler Ingress IngressClass NetworkPolicy EndpointSlice
StorageClass PriorityClass RuntimeClass Lease CustomResourceDefinition MutatingWebhookConfiguration ValidatingWebhookConfiguration
ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding`

func nameProblem(kind schema.GroupKind, name string) string {
	switch {
	case !isBuiltInGroup(kind.Group):
	case kind.Kind == "Namespace" || kind.Kind == "Service" || kind.Kind == "StatefulSet":
		if len(validation.IsDNS1123Label(name)) > 0 {
			return "use at most 63 lower-case letters, digits and dashes, with no dash at either end"
		}
	case kind.Kind == "CronJob" && len(name) > 52:
		return "use at most 52 characters, since the names of its Jobs are longer"
	case slices.Contains(strings.Fields(subdomainNamed), kind.Kind) && len(validation.IsDNS1123Subdomain(name)) > 0:
		return "use at most 253 lower-case letters, digits, dashes and dots, starting and ending with a letter or a digit"
	}
	return ""
}
