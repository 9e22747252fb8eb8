package podspec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// ownAnnotationBytes is the room that is kept for the annotations that Usher and Kubernetes add to a child.
const ownAnnotationBytes = 2 << 10

// ValidateRoomForAnnotations checks the size of all the annotations that a spec gives to one child.
func ValidateRoomForAnnotations(annotations map[string]string, path *field.Path) field.ErrorList {
	const most = apivalidation.TotalAnnotationSizeLimitB - ownAnnotationBytes
	size := 0
	for key, value := range annotations {
		size += len(key) + len(value)
	}
	if size <= most {
		return nil
	}
	return field.ErrorList{field.Invalid(path, size, fmt.Sprintf("a child has room for %d bytes of annotations: remove some", most))}
}

// ValidatePodAnnotations checks the annotations that the API server itself reads on a pod. Of the pod, it needs the
// security context, and the name and security context of each container, all as they are rendered.
func ValidatePodAnnotations(annotations map[string]string, pod *corev1.PodSpec, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for _, key := range sortedKeys(annotations) {
		if problem := annotationProblem(key, annotations[key], pod); problem != "" {
			errs = append(errs, field.Invalid(path.Key(key), annotations[key], problem))
		}
	}
	return errs
}

// annotationProblem says what is wrong with an annotation, or is empty.
func annotationProblem(key, value string, pod *corev1.PodSpec) string {
	if container, found := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix); found {
		return appArmorProblem(container, value, pod)
	}
	if name, found := strings.CutPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix); found {
		var profile *corev1.SeccompProfile
		if container := findContainer(pod, name); container != nil && container.SecurityContext != nil {
			profile = container.SecurityContext.SeccompProfile
		}
		return seccompProblem(value, profile)
	}
	switch key {
	case corev1.SeccompPodAnnotationKey:
		return seccompProblem(value, ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{}).SeccompProfile)
	case corev1.MirrorPodAnnotationKey:
		return "only a kubelet may set this: remove it"
	case corev1.PodDeletionCost:
		if _, err := strconv.ParseInt(value, 10, 32); err != nil || value[0] == '+' || value[0] == '0' && value != "0" {
			return `write a 32-bit whole number with no plus sign or leading zero, such as "100"`
		}
	case corev1.TolerationsAnnotationKey:
		var tolerations []corev1.Toleration
		if value != "" && (json.Unmarshal([]byte(value), &tolerations) != nil || len(ValidateTolerations(tolerations, nil)) > 0) {
			return "is not a JSON list of valid tolerations: remove it, and use the field tolerations"
		}
	}
	return ""
}

func appArmorProblem(name, value string, pod *corev1.PodSpec) string {
	container := findContainer(pod, name)
	if container == nil {
		return noSuchContainer(name, pod) + ": name one of those, and annotate only the component that has it"
	}
	if !slices.Contains([]string{"", "runtime/default", "unconfined"}, value) && !strings.HasPrefix(value, "localhost/") {
		return "not an AppArmor profile: write runtime/default, unconfined or localhost/NAME"
	}
	profile := cmp.Or(
		ptr.Deref(container.SecurityContext, corev1.SecurityContext{}).AppArmorProfile,
		ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{}).AppArmorProfile,
	)
	if profile == nil {
		return ""
	}
	return disagreement(value, "appArmorProfile", string(profile.Type), profile.LocalhostProfile)
}

func seccompProblem(value string, profile *corev1.SeccompProfile) string {
	if value == "docker/default" {
		value = "runtime/default"
	}
	file, local := strings.CutPrefix(value, "localhost/")
	if value != "runtime/default" && value != "unconfined" && (!local || len(relative(file, nil)) > 0) {
		return "not a seccomp profile: write runtime/default, unconfined or localhost/FILE"
	}
	if profile == nil {
		return ""
	}
	return disagreement(value, "seccompProfile", string(profile.Type), profile.LocalhostProfile)
}

// disagreement compares a profile's annotation with the field that replaced it. The API server wants them equal.
func disagreement(annotation, fieldName, profileType string, localProfile *string) string {
	spelling, known := map[string]string{
		"RuntimeDefault": "runtime/default",
		"Unconfined":     "unconfined",
		"Localhost":      "localhost/" + ptr.Deref(localProfile, ""),
	}[profileType]
	if !known || annotation == spelling {
		return ""
	}
	return fmt.Sprintf("contradicts the pod's %s, which is %s: remove the annotation, or write %s", fieldName, profileType, spelling)
}

func findContainer(pod *corev1.PodSpec, name string) *corev1.Container {
	i := slices.IndexFunc(pod.Containers, func(container corev1.Container) bool { return container.Name == name })
	if i < 0 {
		return nil
	}
	return &pod.Containers[i]
}

func noSuchContainer(name string, pod *corev1.PodSpec) string {
	names := make([]string, len(pod.Containers))
	for i, container := range pod.Containers {
		names[i] = container.Name
	}
	return fmt.Sprintf("the pod has no container %q, only %s", name, strings.Join(names, " and "))
}
