package podspec

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/suggest"
)

// This file checks that the parts of a pod fit each other. The API server takes some of these mistakes in a
// workload, and then the pod is refused, or the kubelet cannot start it.

// ValidateMountOptions checks the options of each mount against each other.
func ValidateMountOptions(mounts []corev1.VolumeMount, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, mount := range mounts {
		recursive := ptr.Deref(mount.RecursiveReadOnly, corev1.RecursiveReadOnlyDisabled) != corev1.RecursiveReadOnlyDisabled
		if propagation := ptr.Deref(mount.MountPropagation, corev1.MountPropagationNone); recursive && propagation != corev1.MountPropagationNone {
			errs = append(errs, field.Invalid(path.Index(i).Child("mountPropagation"), string(propagation), "excludes recursiveReadOnly: remove one"))
		}
	}
	return errs
}

// ValidateMountedVolumes checks what the kubelet needs of a volume, which matters only if the pod mounts it.
func ValidateMountedVolumes(volumes []corev1.Volume, pod *corev1.PodSpec, path *field.Path) field.ErrorList {
	if len(volumes) == 0 {
		return nil
	}
	mounted := map[string]bool{}
	for _, container := range pod.Containers {
		for _, mount := range container.VolumeMounts {
			mounted[mount.Name] = true
		}
	}
	var errs field.ErrorList
	for i, volume := range volumes {
		if mounted[volume.Name] {
			errs = append(errs, validateMounted(&volume.VolumeSource, pod, path.Index(i))...)
		}
	}
	return errs
}

func validateMounted(source *corev1.VolumeSource, pod *corev1.PodSpec, at *field.Path) field.ErrorList {
	var errs field.ErrorList
	checkFiles := func(files []corev1.DownwardAPIVolumeFile, at *field.Path) {
		for i, file := range files {
			errs = append(errs, validateContainerRef(file.ResourceFieldRef, pod, at.Child("downwardAPI", "items").Index(i))...)
		}
	}
	switch {
	case source.EmptyDir != nil:
		known := []corev1.StorageMedium{corev1.StorageMediumMemory, corev1.StorageMediumHugePages}
		medium := source.EmptyDir.Medium
		if medium != "" && !slices.Contains(known, medium) && !strings.HasPrefix(string(medium), string(corev1.StorageMediumHugePagesPrefix)) {
			errs = append(errs, field.Invalid(at.Child("emptyDir", "medium"), string(medium), suggest.OneOf(string(medium), known)+", or remove it for the node's disk"))
		}
	case source.Ephemeral != nil && source.Ephemeral.VolumeClaimTemplate != nil:
		if mode := ptr.Deref(source.Ephemeral.VolumeClaimTemplate.Spec.VolumeMode, ""); mode == corev1.PersistentVolumeBlock {
			errs = append(errs, field.Invalid(at.Child("ephemeral", "volumeClaimTemplate", "spec", "volumeMode"), string(mode), "a raw device cannot be mounted: use Filesystem"))
		}
	case source.DownwardAPI != nil:
		checkFiles(source.DownwardAPI.Items, at)
	case source.Projected != nil:
		for i, projection := range source.Projected.Sources {
			if projection.DownwardAPI != nil {
				checkFiles(projection.DownwardAPI.Items, at.Child("projected", "sources").Index(i))
			}
		}
	}
	return errs
}

// ValidateVariable checks that the kubelet can give a variable to a container of the pod. It never echoes the value.
func ValidateVariable(variable corev1.EnvVar, pod *corev1.PodSpec, at *field.Path) field.ErrorList {
	if strings.ContainsRune(variable.Value, 0) {
		return field.ErrorList{field.Invalid(at.Child("value"), field.OmitValueType{}, "no process starts with a NUL character in a variable: remove it")}
	}
	if variable.ValueFrom == nil {
		return nil
	}
	return validateContainerRef(variable.ValueFrom.ResourceFieldRef, pod, at.Child("valueFrom"))
}

func validateContainerRef(ref *corev1.ResourceFieldSelector, pod *corev1.PodSpec, parent *field.Path) field.ErrorList {
	// A service mesh may add containers to the pod, so only a name close to one of Usher's own is taken for a mistake.
	if ref == nil || ref.ContainerName == "" || findContainer(pod, ref.ContainerName) != nil {
		return nil
	}
	for _, container := range pod.Containers {
		if _, near := suggest.Closest(ref.ContainerName, []string{container.Name}); near || strings.HasPrefix(container.Name, ref.ContainerName) {
			return field.ErrorList{field.Invalid(parent.Child("resourceFieldRef", "containerName"), ref.ContainerName, fmt.Sprintf("the pod has no such container: did you mean %q?", container.Name))}
		}
	}
	return nil
}

// ValidateJobLabels refuses the labels by which Kubernetes ties a Job to its pods.
func ValidateJobLabels(labels map[string]string, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for _, key := range []string{batchv1.JobNameLabel, batchv1.ControllerUidLabel, "job-name", "controller-uid"} {
		if value, set := labels[key]; set {
			errs = append(errs, field.Invalid(path.Key(key), value, "Kubernetes sets this label on a Job's pods, and refuses a Job that has its own: use another key"))
		}
	}
	return errs
}

// ValidateAffinityKeys checks matchLabelKeys and mismatchLabelKeys in an affinity, which may be nil.
func ValidateAffinityKeys(affinity *corev1.Affinity, path *field.Path) field.ErrorList {
	if affinity == nil {
		return nil
	}
	var errs field.ErrorList
	check := func(hard []corev1.PodAffinityTerm, soft []corev1.WeightedPodAffinityTerm, at *field.Path) {
		for i, term := range hard {
			errs = append(errs, validateLabelKeys(term, at.Child(requiredTerms).Index(i))...)
		}
		for i, term := range soft {
			errs = append(errs, validateLabelKeys(term.PodAffinityTerm, at.Child(preferredTerms).Index(i).Child("podAffinityTerm"))...)
		}
	}
	if pod := affinity.PodAffinity; pod != nil {
		check(pod.RequiredDuringSchedulingIgnoredDuringExecution, pod.PreferredDuringSchedulingIgnoredDuringExecution, path.Child("podAffinity"))
	}
	if pod := affinity.PodAntiAffinity; pod != nil {
		check(pod.RequiredDuringSchedulingIgnoredDuringExecution, pod.PreferredDuringSchedulingIgnoredDuringExecution, path.Child("podAntiAffinity"))
	}
	return errs
}

// validateLabelKeys allows each of matchLabelKeys once in a term. The API server adds a requirement to a pod's
// selector for each of them, and then refuses the pod if the selector has that key twice.
func validateLabelKeys(term corev1.PodAffinityTerm, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	used := selectorKeys(term.LabelSelector)
	for i, key := range term.MismatchLabelKeys {
		errs = append(errs, invalid(path.Child("mismatchLabelKeys").Index(i), key, validation.IsQualifiedName(key))...)
		used[key] = true
	}
	for i, key := range term.MatchLabelKeys {
		at := path.Child("matchLabelKeys").Index(i)
		errs = append(errs, invalid(at, key, validation.IsQualifiedName(key))...)
		if used[key] {
			errs = append(errs, field.Invalid(at, key, "this term already uses the key, in labelSelector, matchLabelKeys or mismatchLabelKeys: keep one"))
		}
		used[key] = true
	}
	return errs
}

func selectorKeys(selector *metav1.LabelSelector) map[string]bool {
	keys := map[string]bool{}
	if selector == nil {
		return keys
	}
	for key := range selector.MatchLabels {
		keys[key] = true
	}
	for _, requirement := range selector.MatchExpressions {
		keys[requirement.Key] = true
	}
	return keys
}
