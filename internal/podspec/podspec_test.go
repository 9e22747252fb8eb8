package podspec_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/internal/podspec"
)

// expectFields runs a validator on each YAML value. It must refuse exactly the given field, or none if that is empty.
func expectFields[T any](t *testing.T, validate func(T, *field.Path) field.ErrorList, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var value T
		NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), &value)).To(Succeed(), text)
		var fields []string
		for _, err := range validate(value, field.NewPath("x")) {
			fields = append(fields, err.Field)
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%s: refused %q, want %q", text, got, want)
		}
	}
}

func TestResourcesMustBeSchedulable(t *testing.T) {
	expectFields(t, podspec.ValidateResources, map[string]string{
		`{requests: {cpu: 1000m, memory: 1Gi}, limits: {cpu: 1, hugepages-2Mi: 4Mi}}`: "",
		`{requests: {cpu: 2}, limits: {cpu: 1}}`:                                      "x.requests[cpu]",
		`{limits: {memory: 512m}}`:                                                    "x.limits[memory]",
		`{limits: {cpu: -1}}`:                                                         "x.limits[cpu]",
		`{limits: {CPU: 1}}`:                                                          "x.limits[CPU]",
		`{limits: {example.com/gpu: 0.5}}`:                                            "x.limits[example.com/gpu]",
		`{limits: {hugepages-2Mi: 4Mi}}`:                                              "x",
		`{limits: {cpu: 1, hugepages-1e-999999999: 4Mi}}`:                             "x.limits[hugepages-1e-999999999]",
		`{limits: {cpu: 1, hugepages-1e64: 4Mi}}`:                                     "x.limits[hugepages-1e64]",
		`{limits: {cpu: 1, hugepages-1m: 4Mi}}`:                                       "x.limits[hugepages-1m]",
		`{claims: [{name: a}]}`:                                                       "x.claims",
	})
}

func TestSchedulingRulesMustBeComplete(t *testing.T) {
	const (
		hard = "requiredDuringSchedulingIgnoredDuringExecution"
		soft = "preferredDuringSchedulingIgnoredDuringExecution"
	)
	expectFields(t, podspec.ValidateTolerations, map[string]string{
		`[{operator: Exists}, {key: a, value: b, effect: NoSchedule}]`: "",
		`[{value: b}]`:                     "x[0].key",
		`[{key: a, effect: noschedule}]`:   "x[0].effect",
		`[{key: a, tolerationSeconds: 1}]`: "x[0].effect",
	})
	expectFields(t, podspec.ValidateAffinity, map[string]string{
		`null`: "",
		`{podAntiAffinity: {` + soft + `: [{podAffinityTerm: {topologyKey: a}}]}}`:                            "x.podAntiAffinity." + soft + "[0].weight",
		`{nodeAffinity: {` + hard + `: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}`: "x.nodeAffinity." + hard + ".nodeSelectorTerms[0].matchExpressions[0].values",
	})
}

func TestVolumesAndMountsMustFitTogether(t *testing.T) {
	expectFields(t, podspec.ValidateVolumes, map[string]string{
		`[{name: a}, {name: b, secret: {secretName: s, defaultMode: 0440}}]`: "",
		`[{name: a}, {name: a}]`:                                         "x[1].name",
		`[{name: a, persistentVolumeClaim: {claimName: ""}}]`:            "x[0].persistentVolumeClaim.claimName",
		`[{name: a, configMap: {name: c, items: [{key: k, path: /p}]}}]`: "x[0].configMap.items[0].path",
		`[{name: a, ephemeral: {}}]`:                                     "x[0].ephemeral.volumeClaimTemplate",
	})
	expectFields(t, func(mounts []corev1.VolumeMount, path *field.Path) field.ErrorList {
		return podspec.ValidateMounts(mounts, []corev1.Volume{{Name: "a"}}, path)
	}, map[string]string{
		`[{name: a, mountPath: /a}, {name: a, mountPath: /b, subPath: b}]`: "",
		`[{name: b, mountPath: /a}]`:                                       "x[0].name",
		`[{name: a, mountPath: /a}, {name: a, mountPath: /a/}]`:            "x[1].mountPath",
		`[{name: a, mountPath: /a, subPath: ../b}]`:                        "x[0].subPath",
	})
}

func TestVariablesNeedOneSourceEach(t *testing.T) {
	expectFields(t, podspec.ValidateEnv, map[string]string{
		`[{name: A}, {name: B, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}]`: "",
		`[{name: A}, {name: A}]`:                                     "x[1].name",
		`[{name: A, valueFrom: {}}]`:                                 "x[0].valueFrom",
		`[{name: A, valueFrom: {secretKeyRef: {name: a, key: ""}}}]`: "x[0].valueFrom.secretKeyRef.key",
	})
}

func TestProbesAndRolloutsMustBeAbleToSucceed(t *testing.T) {
	expectFields(t, podspec.ValidateLivenessProbe, map[string]string{
		`{periodSeconds: 5}`:                           "",
		`{httpGet: {port: "8080"}}`:                    "x.httpGet.port",
		`{exec: {command: [a]}, tcpSocket: {port: 1}}`: "x",
	})
	expectFields(t, podspec.ValidateStrategy, map[string]string{
		`{rollingUpdate: {maxSurge: 0}}`:          "",
		`{type: recreate}`:                        "x.type",
		`{rollingUpdate: {maxSurge: "1"}}`:        "x.rollingUpdate.maxSurge",
		`{rollingUpdate: {maxUnavailable: 101%}}`: "x.rollingUpdate.maxUnavailable",
	})
	NewWithT(t).Expect(podspec.ValidateStrategy(&appsv1.DeploymentStrategy{}, nil)).To(BeEmpty())
}

func TestImagesMustBeWellFormed(t *testing.T) {
	expectFields(t, podspec.ValidateImage, map[string]string{
		`registry.example.com:5000/a/b:1`: "", `a@sha256:` + strings.Repeat("0", 64): "", `https://a/b`: "x", `a/B`: "x", `"a:"`: "x",
	})
}

func TestASysctlIsSetOnce(t *testing.T) {
	expectFields(t, podspec.ValidatePodSecurity, map[string]string{
		`{sysctls: [{name: a, value: "1"}, {name: b, value: "1"}]}`: "",
		`{sysctls: [{name: a, value: "1"}, {name: a, value: "2"}]}`: "x.sysctls[1].name",
	})
}

func TestAPullSecretIsListedOnceAndInOrder(t *testing.T) {
	own, top := []corev1.LocalObjectReference{{Name: "b"}, {}, {Name: "b"}}, []corev1.LocalObjectReference{{Name: "a"}, {Name: "b"}}
	g := NewWithT(t)
	g.Expect(podspec.DistinctPullSecrets(own, top)).To(Equal([]corev1.LocalObjectReference{{Name: "b"}, {Name: "a"}}))
	g.Expect(own).To(Equal([]corev1.LocalObjectReference{{Name: "b"}, {}, {Name: "b"}}))
}

func TestRestrictedDefaultsNeverContradictTheUser(t *testing.T) {
	g := NewWithT(t)
	g.Expect(yaml.Marshal(podspec.RestrictedPod(nil))).To(MatchYAML(`{runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}`))
	g.Expect(yaml.Marshal(podspec.RestrictedContainer(nil))).To(MatchYAML(`{allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}`))
	g.Expect(podspec.RestrictedPod(&corev1.PodSecurityContext{RunAsUser: new(int64(0))}).RunAsNonRoot).To(BeNil())
	given := &corev1.SecurityContext{Privileged: new(true), RunAsUser: new(int64(0))}
	g.Expect(yaml.Marshal(podspec.RestrictedContainer(given))).To(MatchYAML(`{privileged: true, runAsUser: 0, runAsNonRoot: false}`))
	g.Expect(given.RunAsNonRoot).To(BeNil())
}

func TestApplyConfigurationsHoldOnlyWhatWasSet(t *testing.T) {
	converted := podspec.ToApply[corev1ac.TolerationApplyConfiguration](corev1.Toleration{Key: "a"})
	NewWithT(t).Expect(converted).To(Equal(corev1ac.Toleration().WithKey("a")))
}

func TestHashesTellValuesApart(t *testing.T) {
	NewWithT(t).Expect(podspec.Hash("ab", "c")).To(And(Equal(podspec.Hash("ab", "c")), Not(Equal(podspec.Hash("a", "bc")))))
}
