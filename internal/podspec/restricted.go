package podspec

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

// RestrictedPod returns a copy of given, which may be nil, with its unset fields filled to meet the restricted Pod
// Security level. It sets no user, because OpenShift assigns one.
func RestrictedPod(given *corev1.PodSecurityContext) *corev1.PodSecurityContext {
	context := cmp.Or(given.DeepCopy(), &corev1.PodSecurityContext{})
	if context.RunAsNonRoot == nil && !isRoot(context.RunAsUser) {
		context.RunAsNonRoot = new(true)
	}
	context.SeccompProfile = cmp.Or(context.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	return context
}

// RestrictedContainer is RestrictedPod for a container. It adds nothing that contradicts given.
func RestrictedContainer(given *corev1.SecurityContext) *corev1.SecurityContext {
	context := cmp.Or(given.DeepCopy(), &corev1.SecurityContext{})
	if context.RunAsNonRoot == nil && isRoot(context.RunAsUser) {
		context.RunAsNonRoot = new(false)
	}
	if escalates(context) {
		return context
	}
	context.AllowPrivilegeEscalation = cmp.Or(context.AllowPrivilegeEscalation, new(false))
	context.Capabilities = cmp.Or(context.Capabilities, &corev1.Capabilities{})
	if len(context.Capabilities.Drop) == 0 {
		context.Capabilities.Drop = []corev1.Capability{"ALL"}
	}
	return context
}
