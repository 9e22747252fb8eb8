package podspec

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/fieldrules"
)

// ValidateTolerations checks a pod's tolerations.
func ValidateTolerations(tolerations []corev1.Toleration, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, toleration := range tolerations {
		at := path.Index(i)
		errs = append(errs, slices.Concat(
			checkToleration(&toleration, at),
			invalid(at.Child("value"), toleration.Value, validation.IsValidLabelValue(toleration.Value)),
		)...)
		exists := toleration.Operator == corev1.TolerationOpExists
		if toleration.Key != "" {
			errs = append(errs, invalid(at.Child("key"), toleration.Key, validation.IsQualifiedName(toleration.Key))...)
		} else if !exists {
			errs = append(errs, field.Required(at.Child("key"), "name a taint, or use operator Exists to tolerate all"))
		}
		if exists && toleration.Value != "" {
			errs = append(errs, field.Invalid(at.Child("value"), toleration.Value, "operator Exists takes no value: remove it, or use Equal"))
		}
		if toleration.TolerationSeconds != nil && toleration.Effect != corev1.TaintEffectNoExecute {
			errs = append(errs, field.Invalid(at.Child("effect"), string(toleration.Effect), "must be NoExecute when tolerationSeconds is set"))
		}
	}
	return errs
}

const (
	requiredTerms  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferredTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

// ValidateAffinity checks a pod's affinity, which may be nil.
func ValidateAffinity(affinity *corev1.Affinity, path *field.Path) field.ErrorList {
	if affinity == nil {
		return nil
	}
	var errs field.ErrorList
	if node := affinity.NodeAffinity; node != nil {
		errs = validateNodeAffinity(node, path.Child("nodeAffinity"))
	}
	if pod := affinity.PodAffinity; pod != nil {
		errs = append(errs, validatePodTerms(pod.RequiredDuringSchedulingIgnoredDuringExecution, pod.PreferredDuringSchedulingIgnoredDuringExecution, path.Child("podAffinity"))...)
	}
	if pod := affinity.PodAntiAffinity; pod != nil {
		errs = append(errs, validatePodTerms(pod.RequiredDuringSchedulingIgnoredDuringExecution, pod.PreferredDuringSchedulingIgnoredDuringExecution, path.Child("podAntiAffinity"))...)
	}
	return errs
}

func validateNodeAffinity(affinity *corev1.NodeAffinity, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if selector := affinity.RequiredDuringSchedulingIgnoredDuringExecution; selector != nil {
		at := path.Child(requiredTerms, "nodeSelectorTerms")
		if len(selector.NodeSelectorTerms) == 0 {
			errs = append(errs, field.Required(at, "give at least one term"))
		}
		for i, term := range selector.NodeSelectorTerms {
			errs = append(errs, validateNodeTerm(term, at.Index(i))...)
		}
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		at := path.Child(preferredTerms).Index(i)
		errs = append(errs, slices.Concat(checkNodePreference(&term, at), validateNodeTerm(term.Preference, at.Child("preference")))...)
	}
	return errs
}

func validateNodeTerm(term corev1.NodeSelectorTerm, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, match := range term.MatchExpressions {
		errs = append(errs, validateNodeRequirement(match, path.Child("matchExpressions").Index(i))...)
	}
	for i, match := range term.MatchFields {
		at := path.Child("matchFields").Index(i)
		errs = append(errs, slices.Concat(
			fieldrules.CheckValue(match.Key, nodeFieldKeys, at.Child("key")),
			fieldrules.CheckValue(match.Operator, nodeFieldOperators, at.Child("operator")),
		)...)
		if len(match.Values) != 1 {
			errs = append(errs, field.Required(at.Child("values"), "give exactly one node name"))
		} else {
			errs = append(errs, RequireName(match.Values[0], at.Child("values").Index(0))...)
		}
	}
	return errs
}

func validateNodeRequirement(match corev1.NodeSelectorRequirement, path *field.Path) field.ErrorList {
	errs := slices.Concat(
		invalid(path.Child("key"), match.Key, validation.IsQualifiedName(match.Key)),
		checkNodeRequirement(&match, path),
	)
	values := path.Child("values")
	switch match.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		if len(match.Values) == 0 {
			errs = append(errs, field.Required(values, "In and NotIn need at least one value"))
		}
	case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		if len(match.Values) > 0 {
			errs = append(errs, field.Forbidden(values, "Exists and DoesNotExist take no values"))
		}
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		if len(match.Values) != 1 || !isInteger(match.Values[0]) {
			errs = append(errs, field.Required(values, "Gt and Lt need exactly one whole number"))
		}
	}
	for i, value := range match.Values {
		errs = append(errs, invalid(values.Index(i), value, validation.IsValidLabelValue(value))...)
	}
	return errs
}

func isInteger(text string) bool {
	_, err := strconv.ParseInt(text, 10, 64)
	return err == nil
}

func validatePodTerms(hard []corev1.PodAffinityTerm, soft []corev1.WeightedPodAffinityTerm, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, term := range hard {
		errs = append(errs, validatePodTerm(term, path.Child(requiredTerms).Index(i))...)
	}
	for i, term := range soft {
		at := path.Child(preferredTerms).Index(i)
		errs = append(errs, slices.Concat(checkPodPreference(&term, at), validatePodTerm(term.PodAffinityTerm, at.Child("podAffinityTerm")))...)
	}
	return errs
}

func validatePodTerm(term corev1.PodAffinityTerm, path *field.Path) field.ErrorList {
	var strict metavalidation.LabelSelectorValidationOptions
	errs := slices.Concat(
		metavalidation.ValidateLabelSelector(term.LabelSelector, strict, path.Child("labelSelector")),
		metavalidation.ValidateLabelSelector(term.NamespaceSelector, strict, path.Child("namespaceSelector")),
	)
	if term.TopologyKey == "" {
		errs = append(errs, field.Required(path.Child("topologyKey"), "name a node label, such as kubernetes.io/hostname"))
	} else {
		errs = append(errs, invalid(path.Child("topologyKey"), term.TopologyKey, validation.IsQualifiedName(term.TopologyKey))...)
	}
	for i, namespace := range term.Namespaces {
		errs = append(errs, invalid(path.Child("namespaces").Index(i), namespace, validation.IsDNS1123Label(namespace))...)
	}
	if term.LabelSelector == nil && len(term.MatchLabelKeys)+len(term.MismatchLabelKeys) > 0 {
		errs = append(errs, field.Required(path.Child("labelSelector"), "matchLabelKeys and mismatchLabelKeys need it"))
	}
	return errs
}
