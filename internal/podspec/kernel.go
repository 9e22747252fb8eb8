package podspec

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/usher-operator/usher/internal/fieldrules"
)

const (
	seLinuxChangePolicies = "oneof=Recursive MountOption"

	maxSysctlName      = 253
	maxAppArmorProfile = 4095
)

var (
	sysctlName = sync.OnceValue(func() *regexp.Regexp {
		const part = `[a-z0-9]([a-z0-9_-]*[a-z0-9])?`
		return regexp.MustCompile(`^` + part + `([./]` + part + `)*$`)
	})
	// windowsUser is a name with an optional NetBIOS or DNS domain before it.
	windowsUser = sync.OnceValue(func() *regexp.Regexp {
		const netBIOS, label = `[^.\\/:*?"<>|][^\\/:*?"<>|]{0,14}`, `[a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?`
		return regexp.MustCompile(`^((` + netBIOS + `|` + label + `(\.` + label + `)*)\\)?[^"/\\:;|=,+*?<>@\[\]]{1,104}$`)
	})
)

// perPodSysctls are the starts of the names that Linux keeps for each pod. A kubelet runs no pod that sets any other,
// whatever its allowedUnsafeSysctls say.
var perPodSysctls = []string{"net.", "user.", "fs.mqueue.", "kernel.shm", "kernel.msg", "kernel.sem", "kernel.domainname"}

// ValidateKernelSettings checks what ValidatePodSecurity leaves out of a pod's security context, which may be nil.
func ValidateKernelSettings(context *corev1.PodSecurityContext, hostNetwork bool, path *field.Path) field.ErrorList {
	if context == nil {
		return nil
	}
	errs := slices.Concat(
		fieldrules.CheckValue(ptr.Deref(context.SELinuxChangePolicy, corev1.SELinuxChangePolicyRecursive), seLinuxChangePolicies, path.Child("seLinuxChangePolicy")),
		validateAppArmorName(context.AppArmorProfile, path),
		validateWindowsOptions(context.WindowsOptions, path.Child("windowsOptions")),
	)
	for i, sysctl := range context.Sysctls {
		if problem := sysctlProblem(sysctl.Name, hostNetwork); problem != "" {
			errs = append(errs, field.Invalid(path.Child("sysctls").Index(i).Child("name"), sysctl.Name, problem))
		}
	}
	return errs
}

// ValidateContainerKernelSettings is ValidateKernelSettings for a container.
func ValidateContainerKernelSettings(context *corev1.SecurityContext, path *field.Path) field.ErrorList {
	if context == nil {
		return nil
	}
	return slices.Concat(validateAppArmorName(context.AppArmorProfile, path), validateWindowsOptions(context.WindowsOptions, path.Child("windowsOptions")))
}

func sysctlProblem(name string, hostNetwork bool) string {
	dotted := strings.ReplaceAll(name, "/", ".")
	switch {
	case name == "":
		return "" // ValidatePodSecurity reports it.
	case len(name) > maxSysctlName || !sysctlName().MatchString(name):
		return "not the name of a sysctl: write lower-case words with dots between them, such as net.ipv4.tcp_keepalive_time"
	case !slices.ContainsFunc(perPodSysctls, func(start string) bool { return strings.HasPrefix(dotted, start) }):
		return "is not a setting of one pod, so no kubelet would start the pod: check the spelling, or set it on the node"
	case hostNetwork && strings.HasPrefix(dotted, "net."):
		return "would change the node, because the pod uses the host's network: set it only for the other components"
	}
	return ""
}

func validateAppArmorName(profile *corev1.AppArmorProfile, context *field.Path) field.ErrorList {
	if profile == nil || profile.LocalhostProfile == nil {
		return nil
	}
	if name := *profile.LocalhostProfile; name != strings.TrimSpace(name) || len(name) > maxAppArmorProfile {
		return field.ErrorList{field.Invalid(context.Child("appArmorProfile", "localhostProfile"), name, "write the profile's name with no spaces around it, in at most 4095 characters")}
	}
	return nil
}

// validateWindowsOptions checks options that Linux ignores, but that the API server checks in every pod.
func validateWindowsOptions(options *corev1.WindowsSecurityContextOptions, at *field.Path) field.ErrorList {
	if options == nil {
		return nil
	}
	var errs field.ErrorList
	if ptr.Deref(options.HostProcess, false) {
		errs = append(errs, field.Invalid(at.Child("hostProcess"), true, "is for Windows, and these pods run on Linux: remove it"))
	}
	if name := options.GMSACredentialSpecName; name != nil {
		errs = append(errs, invalid(at.Child("gmsaCredentialSpecName"), *name, validation.IsDNS1123Subdomain(*name))...)
	}
	if spec := options.GMSACredentialSpec; spec != nil {
		errs = append(errs, required(*spec, at.Child("gmsaCredentialSpec"))...)
	}
	if user := options.RunAsUserName; user != nil && !isWindowsUser(*user) {
		errs = append(errs, field.Invalid(at.Child("runAsUserName"), *user, `not a Windows user: write NAME or DOMAIN\NAME, or remove it, because Linux ignores it`))
	}
	return errs
}

func isWindowsUser(user string) bool {
	name := user[strings.LastIndex(user, `\`)+1:]
	isControl := func(r rune) bool { return r < ' ' || r == 0x7f }
	return windowsUser().MatchString(user) && strings.Trim(name, ". ") != "" && !strings.ContainsFunc(user, isControl)
}
