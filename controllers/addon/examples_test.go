package addon_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/cmd"
	"github.com/usher-operator/usher/controllers/addon"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const (
	examples   = "../../examples/addon"
	repository = "--addon-repo=" + examples + "/repository"
)

type result struct {
	status         int
	stdout, stderr string
}

func render(manifest string, args ...string) result {
	var stdout, stderr bytes.Buffer
	status := cmd.Main(append([]string{"render", "-n", "platform", "-f", "-"}, args...), strings.NewReader(manifest), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

func withSource(source string) string {
	return "{apiVersion: usher.dev/v1alpha1, kind: Addon, metadata: {name: a}, spec: {serviceAccountName: deployer, source: " + source + "}}\n"
}

func TestAllThreeSourcesRenderTheirGoldenFiles(t *testing.T) {
	for _, example := range []string{"inline", "configmap", "package"} {
		t.Run(example, func(t *testing.T) {
			g := NewWithT(t)
			manifest, err := os.ReadFile(filepath.Join(examples, example+".yaml"))
			g.Expect(err).NotTo(HaveOccurred())
			got := render(string(manifest), repository)
			g.Expect(got.status).To(BeZero(), got.stderr)
			g.Expect(strings.ToLower(got.stderr)).NotTo(ContainSubstring("warning"))

			golden := filepath.Join("testdata", example+".golden")
			if *update {
				g.Expect(os.WriteFile(golden, []byte(got.stdout), 0o644)).To(Succeed())
			}
			want, err := os.ReadFile(golden)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(got.stdout).To(BeComparableTo(string(want)), "if the change is meant, run the test with -update")
		})
	}
}

func TestTheConsoleSampleRenders(t *testing.T) {
	NewWithT(t).Expect(render(addon.Kind().Sample).stdout).To(ContainSubstring("kind: ConfigMap"))
}

func TestAVersionWinsOverTheChannel(t *testing.T) {
	g := NewWithT(t)
	for fields, tag := range map[string]string{"": ":1.26", "channel: beta": ":1.27", "channel: beta, version: 1.0.0": ":1.26"} {
		g.Expect(render(withSource("{package: {name: dashboard, "+fields+"}}"), repository).stdout).To(ContainSubstring(tag), fields)
	}
}

func TestObjectsComeAfterWhatTheyNeed(t *testing.T) {
	want := []string{
		"apiextensions.k8s.io/v1 CustomResourceDefinition", "v1 Namespace", "scheduling.k8s.io/v1 PriorityClass", "v1 ServiceAccount",
		"rbac.authorization.k8s.io/v1 RoleBinding", "v1 Secret", "v1 Service", "apps/v1 Deployment", "example.com/v1 Widget",
		"admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration",
	}
	var manifests string
	for _, name := range want {
		apiVersion, kind, _ := strings.Cut(name, " ")
		manifests = fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: a}}\n", apiVersion, kind) + manifests
	}
	var got []string
	for _, match := range regexp.MustCompile(`(?m)^apiVersion: (.*)\nkind: (.*)`).FindAllStringSubmatch(render(withSource(fmt.Sprintf("{inline: %q}", manifests))).stdout, -1) {
		got = append(got, match[1]+" "+match[2])
	}
	NewWithT(t).Expect(got).To(Equal(want))
}

func TestASourceThatCannotBeUsedSaysWhy(t *testing.T) {
	g := NewWithT(t)
	fromConfigMap := withSource("{configMapRef: {name: m}}")
	configMap := func(rest string) string {
		return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: m}, " + rest + "}\n"
	}
	for manifest, want := range map[string]string{
		withSource("{package: {name: dashboard}}"): "give one with --addon-repo",
		fromConfigMap:                         "add it with -f",
		fromConfigMap + configMap("data: {}"): "make it immutable",
		fromConfigMap + configMap("immutable: true, data: {a.yaml: '# fine'}, binaryData: {b.yaml: a2luZDogWw==}"): "ConfigMap m: b.yaml line 1: invalid YAML",
	} {
		got := render(manifest)
		g.Expect(got.stderr).To(ContainSubstring(want))
		g.Expect(got.stdout).To(BeEmpty())
	}
}
