package jaeger

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/internal/jaeger/settings"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

// admitPod checks the pod settings of one level, each by itself.
func (a *admission) admitPod(pod *jaegerv1.Common, at *field.Path) {
	webhooks.Word(a.Report, at.Child("imagePullPolicy"), &pod.ImagePullPolicy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
	a.Add(slices.Concat(
		podspec.ValidateLabels(pod.Labels, at.Child("labels")),
		podspec.ValidateLabels(pod.NodeSelector, at.Child("nodeSelector")),
		podspec.ValidateAnnotations(pod.Annotations, at.Child("annotations")),
		podspec.ValidateVolumes(pod.Volumes, at.Child("volumes")),
		podspec.ValidateEnv(pod.Env, at.Child("env")),
		podspec.ValidateEnvFrom(pod.EnvFrom, at.Child("envFrom")),
		podspec.ValidateAffinity(pod.Affinity, at.Child("affinity")),
		podspec.ValidateTolerations(pod.Tolerations, at.Child("tolerations")),
		podspec.ValidatePodSecurity(pod.SecurityContext, at.Child("securityContext")),
		podspec.ValidateContainerSecurity(pod.ContainerSecurityContext, at.Child("containerSecurityContext")),
		podspec.ValidateName(pod.ServiceAccount, at.Child("serviceAccount")),
		podspec.ValidateName(pod.PriorityClassName, at.Child("priorityClassName")),
		podspec.ValidatePullSecrets(pod.ImagePullSecrets, at.Child("imagePullSecrets")),
	)...)
	for _, key := range settings.IdentityLabels {
		if _, set := pod.Labels[key]; set {
			a.Warn(at.Child("labels").Key(key), "has no effect: Services find their pods by this label, so Usher sets it")
		}
	}
	for i, volume := range pod.Volumes {
		if strings.HasPrefix(volume.Name, settings.VolumePrefix) {
			a.Invalid(at.Child("volumes").Index(i).Child("name"), volume.Name, "names that start with %s are Usher's: use another", settings.VolumePrefix)
		}
		if volume.HostPath != nil && !a.rules.AllowHostPath {
			a.Forbidden(at.Child("volumes").Index(i).Child("hostPath"), "gives access to the node: use a persistentVolumeClaim, or have Usher run with --jaeger-allow-host-path")
		}
	}
	for i, mount := range pod.VolumeMounts {
		if settings.Within(mount.MountPath, settings.OwnDirectory) || mount.MountPath != "" && settings.Within(settings.OwnDirectory, mount.MountPath) {
			a.Invalid(at.Child("volumeMounts").Index(i).Child("mountPath"), mount.MountPath, "overlaps %s, where Usher mounts the configuration: use another path", settings.OwnDirectory)
		}
	}
}

// mergePod checks a component's pod settings, lays them over the top-level ones, and checks what only the result shows.
func (a *admission) mergePod(own *jaegerv1.Common, at *field.Path, secrets ...string) jaegerv1.Common {
	a.admitPod(own, at)
	top := &a.spec.Common
	pod := merge(own, top)
	var sources []corev1.EnvFromSource
	for _, name := range secrets {
		if name != "" {
			sources = append(sources, corev1.EnvFromSource{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}})
		}
	}
	pod.EnvFrom = append(sources, pod.EnvFrom...)

	resources := specPath.Child("resources")
	if len(own.Resources.Limits)+len(own.Resources.Requests)+len(own.Resources.Claims) > 0 {
		resources = at.Child("resources")
	}
	a.Add(slices.Concat(
		podspec.ValidateResources(pod.Resources, resources),
		podspec.ValidateMounts(own.VolumeMounts, pod.Volumes, at.Child("volumeMounts")),
		podspec.ValidateMounts(top.VolumeMounts, pod.Volumes, specPath.Child("volumeMounts")),
	)...)
	if context := podspec.RestrictedContainer(pod.ContainerSecurityContext); inheritsForbiddenRoot(podspec.RestrictedPod(pod.SecurityContext), context) {
		a.Forbidden(at.Child("containerSecurityContext", "runAsNonRoot"), "the pod's runAsUser is 0, so the container never starts: use another user")
	}
	return pod
}

func inheritsForbiddenRoot(pod *corev1.PodSecurityContext, container *corev1.SecurityContext) bool {
	return container.RunAsUser == nil && pod.RunAsUser != nil && *pod.RunAsUser == 0 && container.RunAsNonRoot != nil && *container.RunAsNonRoot
}

func merge(own, top *jaegerv1.Common) jaegerv1.Common {
	return jaegerv1.Common{
		Labels:       overlay(top.Labels, own.Labels),
		Annotations:  overlay(top.Annotations, own.Annotations),
		NodeSelector: overlay(top.NodeSelector, own.NodeSelector),
		Resources: corev1.ResourceRequirements{
			Limits:   overlay(top.Resources.Limits, own.Resources.Limits),
			Requests: overlay(top.Resources.Requests, own.Resources.Requests),
			Claims:   slices.Concat(top.Resources.Claims, own.Resources.Claims),
		},
		Volumes: slices.Concat(own.Volumes, without(top.Volumes, own.Volumes, func(volume corev1.Volume) string { return volume.Name })),
		VolumeMounts: slices.Concat(own.VolumeMounts, without(
			without(top.VolumeMounts, own.VolumeMounts, func(mount corev1.VolumeMount) string { return mount.Name }),
			own.VolumeMounts, func(mount corev1.VolumeMount) string { return path.Clean(mount.MountPath) },
		)),
		// Top-level variables come first, so that a component's may refer to them.
		Env:                      slices.Concat(without(top.Env, own.Env, func(variable corev1.EnvVar) string { return variable.Name }), own.Env),
		EnvFrom:                  slices.Concat(top.EnvFrom, own.EnvFrom),
		Tolerations:              slices.Concat(own.Tolerations, top.Tolerations),
		ImagePullSecrets:         podspec.DistinctPullSecrets(own.ImagePullSecrets, top.ImagePullSecrets),
		Affinity:                 cmp.Or(own.Affinity, top.Affinity),
		SecurityContext:          cmp.Or(own.SecurityContext, top.SecurityContext),
		ContainerSecurityContext: cmp.Or(own.ContainerSecurityContext, top.ContainerSecurityContext),
		ServiceAccount:           cmp.Or(own.ServiceAccount, top.ServiceAccount),
		PriorityClassName:        cmp.Or(own.PriorityClassName, top.PriorityClassName),
		ImagePullPolicy:          cmp.Or(own.ImagePullPolicy, top.ImagePullPolicy),
		LivenessProbe:            own.LivenessProbe,
	}
}

func overlay[M ~map[K]V, K comparable, V any](below, above M) M {
	if len(below) == 0 {
		return maps.Clone(above)
	}
	merged := maps.Clone(below)
	maps.Copy(merged, above)
	return merged
}

// without returns the items whose key no winner has.
func without[T any](items, winners []T, key func(T) string) []T {
	if len(items) == 0 || len(winners) == 0 {
		return items
	}
	taken := make(map[string]bool, len(winners))
	for _, winner := range winners {
		taken[key(winner)] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return taken[key(item)] })
}
