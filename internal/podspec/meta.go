// Package podspec helps the kinds that copy parts of their spec into pods. Its Validate functions refuse at admission
// what the API server would otherwise refuse later, when Usher applies the workload. Nothing here reads the cluster.
package podspec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ValidateLabels checks labels, or a node selector.
func ValidateLabels(labels map[string]string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for _, key := range sortedKeys(labels) {
		errs = append(errs, invalid(path.Key(key), key, validation.IsQualifiedName(key))...)
		errs = append(errs, invalid(path.Key(key), labels[key], validation.IsValidLabelValue(labels[key]))...)
	}
	return errs
}

// ValidateAnnotations checks the keys and the total size of annotations.
func ValidateAnnotations(annotations map[string]string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for _, key := range sortedKeys(annotations) {
		errs = append(errs, invalid(path.Key(key), key, validation.IsQualifiedName(strings.ToLower(key)))...)
	}
	if apivalidation.ValidateAnnotationsSize(annotations) != nil {
		errs = append(errs, field.TooLong(path, "", apivalidation.TotalAnnotationSizeLimitB))
	}
	return errs
}

// ValidateName checks the name of another object, such as a Secret or a service account. The name may be empty.
func ValidateName(name string, path *field.Path) field.ErrorList {
	if name == "" || len(validation.IsDNS1123Subdomain(name)) == 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, name, "not an object name: use at most 253 lower-case letters, digits, dashes and dots, with a letter or digit at each end")}
}

// RequireName is ValidateName for a name that must be given.
func RequireName(name string, path *field.Path) field.ErrorList {
	if name == "" {
		return field.ErrorList{field.Required(path, "give the object's name")}
	}
	return ValidateName(name, path)
}

// ValidateImage checks an image reference, which may be empty.
func ValidateImage(image string, path *field.Path) field.ErrorList {
	if image == "" {
		return nil
	}
	if _, err := reference.ParseNormalizedNamed(image); err != nil {
		return field.ErrorList{field.Invalid(path, image, fmt.Sprintf("%v: write an image such as registry.example.com/team/name:1.2.3", err))}
	}
	return nil
}

// ValidatePullSecrets checks imagePullSecrets. It accepts empty and repeated names, because
// DistinctPullSecrets drops them.
func ValidatePullSecrets(secrets []corev1.LocalObjectReference, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, secret := range secrets {
		errs = append(errs, ValidateName(secret.Name, path.Index(i).Child("name"))...)
	}
	return errs
}

// DistinctPullSecrets joins lists of pull secrets. It drops repeated names and the empty names that templates leave,
// because server-side apply refuses both in a pod.
func DistinctPullSecrets(lists ...[]corev1.LocalObjectReference) []corev1.LocalObjectReference {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(slices.Concat(lists...), func(secret corev1.LocalObjectReference) bool {
		repeated := seen[secret.Name]
		seen[secret.Name] = true
		return repeated
	})
}
