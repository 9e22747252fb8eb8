package podspec

import (
	"math"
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
		validateIdentity(context.RunAsUser, context.RunAsGroup, context.RunAsNonRoot, path),
		ValidateRange(context.FSGroup, 0, math.MaxInt32, path.Child("fsGroup")),
		validateProfiles(context.SeccompProfile, context.AppArmorProfile, path),
	)
	for i, group := range context.SupplementalGroups {
		errs = append(errs, ValidateRange(&group, 0, math.MaxInt32, path.Child("supplementalGroups").Index(i))...)
	}
	if policy := context.FSGroupChangePolicy; policy != nil {
		errs = append(errs, oneOf(*policy, path.Child("fsGroupChangePolicy"), corev1.FSGroupChangeOnRootMismatch, corev1.FSGroupChangeAlways)...)
	}
	if policy := context.SupplementalGroupsPolicy; policy != nil {
		errs = append(errs, oneOf(*policy, path.Child("supplementalGroupsPolicy"), corev1.SupplementalGroupsPolicyMerge, corev1.SupplementalGroupsPolicyStrict)...)
	}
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
		validateIdentity(context.RunAsUser, context.RunAsGroup, context.RunAsNonRoot, path),
		validateProfiles(context.SeccompProfile, context.AppArmorProfile, path),
	)
	if escalates(context) && !ptr.Deref(context.AllowPrivilegeEscalation, true) {
		errs = append(errs, field.Invalid(path.Child("allowPrivilegeEscalation"), false, "contradicts privileged and CAP_SYS_ADMIN: remove one"))
	}
	if context.ProcMount != nil {
		errs = append(errs, oneOf(*context.ProcMount, path.Child("procMount"), corev1.DefaultProcMount)...)
	}
	return errs
}

func validateIdentity(user, group *int64, nonRoot *bool, path *field.Path) field.ErrorList {
	errs := slices.Concat(ValidateRange(user, 0, math.MaxInt32, path.Child("runAsUser")), ValidateRange(group, 0, math.MaxInt32, path.Child("runAsGroup")))
	if isRoot(user) && ptr.Deref(nonRoot, false) {
		errs = append(errs, field.Invalid(path.Child("runAsUser"), 0, "is root, so with runAsNonRoot the container never starts: use another user"))
	}
	return errs
}

func validateProfiles(seccomp *corev1.SeccompProfile, appArmor *corev1.AppArmorProfile, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if seccomp != nil {
		errs = validateProfile(string(seccomp.Type), seccomp.LocalhostProfile, path.Child("seccompProfile"))
	}
	if appArmor != nil {
		errs = append(errs, validateProfile(string(appArmor.Type), appArmor.LocalhostProfile, path.Child("appArmorProfile"))...)
	}
	return errs
}

func validateProfile(kind string, local *string, path *field.Path) field.ErrorList {
	errs := oneOf(kind, path.Child("type"), "RuntimeDefault", "Localhost", "Unconfined")
	at := path.Child("localhostProfile")
	switch {
	case kind == "Localhost":
		return slices.Concat(errs, required(ptr.Deref(local, ""), at), relative(ptr.Deref(local, ""), at))
	case local != nil:
		return append(errs, field.Forbidden(at, "needs type Localhost"))
	}
	return errs
}
