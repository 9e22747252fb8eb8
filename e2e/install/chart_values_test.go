package install_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/usher-operator/usher/cmd/install"
)

// These tests cover the chart's values that usher manifests has no flag for.

func renderChart(t *testing.T, args ...string) map[string]map[string]any {
	t.Helper()
	output := must(helmTemplate(t, append(args, "--namespace=operators", "--set=crds.install=false")...))(t)
	return must(install.Parse([]byte(output.Stdout)))(t).ByName()
}

func chartDeployment(t *testing.T, values string) appsv1.Deployment {
	t.Helper()
	g := NewWithT(t)
	file := filepath.Join(t.TempDir(), "values.yaml")
	g.Expect(os.WriteFile(file, []byte(values), 0o600)).To(Succeed())
	objects := renderChart(t, "--values", file)
	g.Expect(objects).To(HaveKey("Deployment/operators/usher"))
	var deployment appsv1.Deployment
	g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(objects["Deployment/operators/usher"], &deployment, true)).To(Succeed())
	return deployment
}

func TestChartAddsExtraVolumesAfterItsOwn(t *testing.T) {
	for mode, want := range map[string][]string{"cert-manager": {"tmp", "tls", "ca"}, "self-signed": {"tmp", "ca"}} {
		t.Run(mode, func(t *testing.T) {
			g := NewWithT(t)
			pod := chartDeployment(t, `
certs: {mode: `+mode+`}
extraVolumes: [{name: ca, configMap: {name: "123", defaultMode: 288}}]
extraVolumeMounts: [{name: ca, mountPath: /etc/ca, readOnly: true}]`).Spec.Template.Spec
			mounts := pod.Containers[0].VolumeMounts
			g.Expect(pod.Volumes).To(HaveLen(len(want)))
			g.Expect(mounts).To(HaveLen(len(want)))
			for i, name := range want {
				g.Expect(pod.Volumes[i].Name).To(Equal(name))
				g.Expect(mounts[i].Name).To(Equal(name))
			}
			g.Expect(pod.Volumes[len(want)-1].ConfigMap).To(And(HaveField("Name", "123"), HaveField("DefaultMode", HaveValue(BeEquivalentTo(0o440)))))
			g.Expect(mounts[len(want)-1]).To(Equal(corev1.VolumeMount{Name: "ca", MountPath: "/etc/ca", ReadOnly: true}))
		})
	}
}

func TestChartLetsAVariableReplaceOneOfItsOwn(t *testing.T) {
	g := NewWithT(t)
	own := chartDeployment(t, "{}").Spec.Template.Spec.Containers[0].Env
	g.Expect(own).NotTo(BeEmpty())
	for i, variable := range own {
		want := slices.Concat(own[:i], own[i+1:], []corev1.EnvVar{{Name: variable.Name, Value: "mine"}})
		g.Expect(chartDeployment(t, "env: [{name: "+variable.Name+", value: mine}]").Spec.Template.Spec.Containers[0].Env).To(Equal(want))
	}
}

func TestChartKeepsTextAsText(t *testing.T) {
	for _, text := range []string{"true", "1e3", "null", "a: b #c", `{{ .Release.Name }} "\`, "two\n---\nlines\n"} {
		t.Run(text, func(t *testing.T) {
			g := NewWithT(t)
			pod := chartDeployment(t, `
priorityClassName: &text `+string(must(json.Marshal(text))(t))+`
image: {repository: *text, tag: *text}
imagePullSecrets: [*text]
extraArgs: [*text]
env: [{name: A, value: *text}]
podLabels: {a: *text}
podAnnotations: {a: *text}
nodeSelector: {a: *text}
tolerations: [{key: *text}]
extraVolumes: [{name: a, secret: {secretName: *text}}]
extraVolumeMounts: [{name: a, mountPath: *text}]`).Spec.Template
			container := pod.Spec.Containers[0]
			g.Expect(container.Image).To(Equal(text + ":" + text))
			g.Expect([]string{
				pod.Spec.PriorityClassName, pod.Spec.ImagePullSecrets[0].Name, pod.Spec.NodeSelector["a"], pod.Spec.Tolerations[0].Key,
				pod.Labels["a"], pod.Annotations["a"], last(pod.Spec.Volumes).Secret.SecretName,
				last(container.Args), last(container.Env).Value, last(container.VolumeMounts).MountPath,
			}).To(HaveEach(text))
		})
	}
}

func last[T any](items []T) T { return items[len(items)-1] }

func TestChartMergesValuesIntoItsDefaults(t *testing.T) {
	g := NewWithT(t)
	deployment := chartDeployment(t, `
replicas: null
podLabels: {app.kubernetes.io/name: mine, team: a}
nodeSelector: {pool: system}
resources: {requests: {cpu: 1}}
affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}`)
	pod := deployment.Spec.Template
	g.Expect(deployment.Spec.Replicas).To(BeNil(), "a null must not become zero replicas")
	g.Expect(pod.Labels).To(And(HaveKeyWithValue("app.kubernetes.io/name", "usher"), HaveKeyWithValue("team", "a")))
	g.Expect(pod.Spec.NodeSelector).To(Equal(map[string]string{"kubernetes.io/os": "linux", "pool": "system"}))
	g.Expect(pod.Spec.Containers[0].Resources.Requests.Cpu().String()).To(Equal("1"))
	g.Expect(pod.Spec.Containers[0].Resources.Requests).To(HaveKey(corev1.ResourceMemory))
	g.Expect(pod.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution).To(ConsistOf(HaveField("TopologyKey", "rack")))
}

func TestChartInstallsMonitoringAsTheBaseHasIt(t *testing.T) {
	for value, file := range map[string]string{"serviceMonitor": "service-monitor.yaml", "alerts": "alerts.yaml"} {
		t.Run(value, func(t *testing.T) {
			base := must(os.ReadFile(inCheckout(t, "config/monitoring/"+file)))(t)
			want := must(install.Parse(bytes.ReplaceAll(base, []byte("usher-system"), []byte("operators"))))(t)
			want[0].SetLabels(map[string]string{"app.kubernetes.io/name": "usher", "release": "prometheus"})

			added := renderChart(t, "--set=monitoring.labels.release=prometheus,monitoring."+value+"=true")
			for name := range renderChart(t) {
				delete(added, name)
			}
			NewWithT(t).Expect(added).To(BeComparableTo(want.ByName()))
		})
	}
}

func TestChartLeavesTheCRDsToAnotherRelease(t *testing.T) {
	objects := renderChart(t)
	NewWithT(t).Expect(objects).To(And(HaveKey("ClusterRole//usher-jaeger"), Not(HaveKey(HavePrefix("CustomResourceDefinition/")))))
}
