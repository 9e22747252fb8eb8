// Package podspec helps kinds that copy parts of their spec into pods.
// Its Validate functions refuse at admission what the API server would refuse later in a child.
// Everything here is pure.
package podspec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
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

// ValidateName checks the name of another object, such as a Secret or an account. Empty is allowed.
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

// ValidateImage checks an image reference. Empty is allowed.
func ValidateImage(image string, path *field.Path) field.ErrorList {
	if image == "" {
		return nil
	}
	if _, err := reference.ParseNormalizedNamed(image); err != nil {
		return field.ErrorList{field.Invalid(path, image, fmt.Sprintf("%v: write an image such as registry.example.com/team/name:1.2.3", err))}
	}
	return nil
}

// ValidatePullSecrets checks imagePullSecrets. It passes blanks and repeats, which DistinctPullSecrets drops.
func ValidatePullSecrets(secrets []corev1.LocalObjectReference, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, secret := range secrets {
		errs = append(errs, ValidateName(secret.Name, path.Index(i).Child("name"))...)
	}
	return errs
}

// DistinctPullSecrets joins lists, without what server-side apply refuses in a pod: repeats, and the blanks that templates leave.
func DistinctPullSecrets(lists ...[]corev1.LocalObjectReference) []corev1.LocalObjectReference {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(slices.Concat(lists...), func(secret corev1.LocalObjectReference) bool {
		repeated := seen[secret.Name]
		seen[secret.Name] = true
		return repeated
	})
}

// ValidateRange checks a number that may be absent.
func ValidateRange[N int | int32 | int64](value *N, least, most N, path *field.Path) field.ErrorList {
	switch {
	case value == nil:
		return nil
	case *value < least:
		return field.ErrorList{field.Invalid(path, int64(*value), fmt.Sprintf("must be at least %d", least))}
	case *value > most:
		return field.ErrorList{field.Invalid(path, int64(*value), fmt.Sprintf("must be at most %d", most))}
	}
	return nil
}

// oneOf checks a word of a core type. Listing "" among the known words makes it optional.
func oneOf[W ~string](value W, path *field.Path, known ...W) field.ErrorList {
	if slices.Contains(known, value) {
		return nil
	}
	named := slices.DeleteFunc(slices.Clone(known), func(word W) bool { return word == "" })
	return field.ErrorList{field.Invalid(path, string(value), suggest.OneOf(string(value), named))}
}

// invalid turns the messages of one of apimachinery's Is functions into an error.
func invalid(path *field.Path, value any, messages []string) field.ErrorList {
	if len(messages) == 0 {
		return nil
	}
	return field.ErrorList{field.Invalid(path, value, strings.Join(messages, "; "))}
}

func required(value string, path *field.Path) field.ErrorList {
	if value != "" {
		return nil
	}
	return field.ErrorList{field.Required(path, "must not be empty")}
}

func count(set ...bool) int {
	total := 0
	for _, is := range set {
		if is {
			total++
		}
	}
	return total
}

func sortedKeys[K cmp.Ordered, V any](values map[K]V) []K {
	if len(values) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(values))
}
