package podspec_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/podspec"
)

func TestKernelSettingsMustBeOnesThatAPodCanHave(t *testing.T) {
	expectFields(t, func(context *corev1.PodSecurityContext, path *field.Path) field.ErrorList {
		return podspec.ValidateKernelSettings(context, false, path)
	}, map[string]string{
		`{sysctls: [{name: net.core.somaxconn}, {name: net/ipv4/conf/eth0.1/rp_filter}, {name: kernel.shmmax}]}`: "",
		`{sysctls: [{name: net core}, {name: Net.core.a}, {name: net.core.}]}`:                                   "x.sysctls[0].name x.sysctls[1].name x.sysctls[2].name",
		`{sysctls: [{name: vm.max_map_count}]}`:                                                                  "x.sysctls[0].name",
		`{seLinuxChangePolicy: recursive}`:                                                                       "x.seLinuxChangePolicy",
		`{appArmorProfile: {type: Localhost, localhostProfile: "a "}}`:                                           "x.appArmorProfile.localhostProfile",
		`{windowsOptions: {runAsUserName: 'NT AUTHORITY\NETWORK SERVICE'}}`:                                      "",
		`{windowsOptions: {runAsUserName: a@b, hostProcess: true}}`:                                              "x.windowsOptions.hostProcess x.windowsOptions.runAsUserName",
	})
}

func TestAnnotationsThatKubernetesReadsMustFitThePod(t *testing.T) {
	const (
		appArmor = "container.apparmor.security.beta.kubernetes.io/"
		seccomp  = "seccomp.security.alpha.kubernetes.io/pod"
		cost     = "controller.kubernetes.io/pod-deletion-cost"
	)
	confined := &corev1.SecurityContext{AppArmorProfile: &corev1.AppArmorProfile{Type: corev1.AppArmorProfileTypeLocalhost, LocalhostProfile: new("a")}}
	pod := &corev1.PodSpec{SecurityContext: podspec.RestrictedPod(nil), Containers: []corev1.Container{{Name: "free"}, {Name: "confined", SecurityContext: confined}}}
	for _, tc := range []struct {
		key, value string
		valid      bool
	}{
		{appArmor + "free", "unconfined", true},
		{appArmor + "free", "RuntimeDefault", false},
		{appArmor + "absent", "unconfined", false},
		{appArmor + "confined", "localhost/a", true},
		{appArmor + "confined", "localhost/b", false},
		{seccomp, "docker/default", true},
		{seccomp, "unconfined", false},
		{"container.seccomp.security.alpha.kubernetes.io/absent", "localhost/a", true},
		{"container.seccomp.security.alpha.kubernetes.io/free", "localhost/../a", false},
		{cost, "-5", true},
		{cost, "05", false},
		{cost, "", false},
		{"kubernetes.io/config.mirror", "", false},
		{"scheduler.alpha.kubernetes.io/tolerations", `[{"operator": "Exists"}]`, true},
		{"scheduler.alpha.kubernetes.io/tolerations", `[{"operator": "exists"}]`, false},
	} {
		if errs := podspec.ValidatePodAnnotations(map[string]string{tc.key: tc.value}, pod, field.NewPath("x")); (len(errs) == 0) != tc.valid {
			t.Errorf("%s: %q: want valid to be %t, got %v", tc.key, tc.value, tc.valid, errs)
		}
	}
}
