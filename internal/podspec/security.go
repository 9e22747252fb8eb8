package podspec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

func isRoot(user *int64) bool {
	return user != nil && *user == 0
}

func escalates(context *corev1.SecurityContext) bool {
	return ptr.Deref(context.Privileged, false) || context.Capabilities != nil && slices.Contains(context.Capabilities.Add, "CAP_SYS_ADMIN")
}

// ValidatePodSecurity checks a pod's security context, which may be nil.
func ValidatePodSecurity(context *corev1.PodSecurityContext, path *field.Path) field.ErrorList {
	if context == nil {
		return nil
	}
	errs := slices.Concat(
		checkPodSecurity(context, path),
		validateNonRoot(context.RunAsUser, context.RunAsNonRoot, path),
		validateProfiles(context.SeccompProfile, context.AppArmorProfile, path),
	)
	seen := map[string]bool{}
	for i, sysctl := range context.Sysctls {
		at := path.Child("sysctls").Index(i).Child("name")
		errs = append(errs, required(sysctl.Name, at)...)
		if seen[sysctl.Name] {
			errs = append(errs, field.Duplicate(at, sysctl.Name))
		}
		seen[sysctl.Name] = true
	}
	return errs
}

// ValidateContainerSecurity checks a container's security context, which may be nil.
func ValidateContainerSecurity(context *corev1.SecurityContext, path *field.Path) field.ErrorList {
	if context == nil {
		return nil
	}
	errs := slices.Concat(
		checkContainerSecurity(context, path),
		validateNonRoot(context.RunAsUser, context.RunAsNonRoot, path),
		validateProfiles(context.SeccompProfile, context.AppArmorProfile, path),
	)
	if escalates(context) && !ptr.Deref(context.AllowPrivilegeEscalation, true) {
		errs = append(errs, field.Invalid(path.Child("allowPrivilegeEscalation"), false, "contradicts privileged and CAP_SYS_ADMIN: remove one"))
	}
	return errs
}

func validateNonRoot(user *int64, nonRoot *bool, path *field.Path) field.ErrorList {
	if isRoot(user) && ptr.Deref(nonRoot, false) {
		return field.ErrorList{field.Invalid(path.Child("runAsUser"), 0, "is root, so with runAsNonRoot the container never starts: use another user")}
	}
	return nil
}

func validateProfiles(seccomp *corev1.SeccompProfile, appArmor *corev1.AppArmorProfile, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if seccomp != nil {
		at := path.Child("seccompProfile")
		errs = slices.Concat(checkSeccomp(seccomp, at), validateLocalProfile(seccomp.Type == corev1.SeccompProfileTypeLocalhost, seccomp.LocalhostProfile, at))
	}
	if appArmor != nil {
		at := path.Child("appArmorProfile")
		errs = slices.Concat(errs, checkAppArmor(appArmor, at), validateLocalProfile(appArmor.Type == corev1.AppArmorProfileTypeLocalhost, appArmor.LocalhostProfile, at))
	}
	return errs
}

func validateLocalProfile(isLocal bool, name *string, path *field.Path) field.ErrorList {
	at := path.Child("localhostProfile")
	switch {
	case isLocal:
		return slices.Concat(required(ptr.Deref(name, ""), at), relative(ptr.Deref(name, ""), at))
	case name != nil:
		return field.ErrorList{field.Forbidden(at, "needs type Localhost")}
	}
	return nil
}
