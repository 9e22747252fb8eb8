package manifest_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/usher-operator/usher/internal/addon/manifest"
)

const vendored = `{apiVersion: v1, kind: ServiceAccount, metadata: {name: app, namespace: theirs}}
---
{apiVersion: v1, kind: Service, metadata: {name: hook, namespace: theirs}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: app, namespace: theirs}
subjects: [{kind: ServiceAccount, name: app, namespace: theirs}, {kind: ServiceAccount, name: prometheus, namespace: theirs}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hook}
webhooks: [{clientConfig: {service: {name: hook, namespace: theirs}}}]
---
{apiVersion: example.com/v1, kind: Planet, metadata: {name: mars}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: planets.example.com}, spec: {group: example.com, names: {kind: Planet}, scope: Cluster}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: unplaced}}
`

func namespaces(objects []*manifest.Object) []string {
	var names []string
	for _, object := range objects {
		names = append(names, object.GetNamespace())
	}
	return names
}

func TestObjectsMoveToTheAddonsNamespaceAndReferencesFollow(t *testing.T) {
	g := NewWithT(t)
	result := build(vendored, manifest.Options{})
	g.Expect(namespaces(result.Objects)).To(Equal([]string{"home", "home", "", "", "", "", "home"}))
	g.Expect(at(g, result.Objects[2], "subjects")).To(MatchYAML("[{kind: ServiceAccount, name: app, namespace: home}, {kind: ServiceAccount, name: prometheus, namespace: theirs}]"))
	g.Expect(at(g, result.Objects[3], "webhooks", 0, "clientConfig")).To(MatchYAML("service: {name: hook, namespace: home}"))
	g.Expect(texts(result.Warnings)).To(Equal(`line 1: objects of namespace "theirs" go to the Addon's namespace instead: set spec.preserveNamespace to keep it`))
}

func TestPreservedNamespacesStay(t *testing.T) {
	g := NewWithT(t)
	result := build(vendored, manifest.Options{PreserveNamespace: true})
	g.Expect(namespaces(result.Objects)).To(Equal([]string{"theirs", "theirs", "", "", "", "", "home"}))
	g.Expect(at(g, result.Objects[2], "subjects", 0, "namespace")).To(MatchYAML("theirs"))
	g.Expect(result.Warnings).To(BeEmpty())
	g.Expect(texts(build(configMap+"  namespace: Not_One\n", manifest.Options{PreserveNamespace: true}).Errors)).To(HavePrefix(`line 5: "Not_One" is not a namespace name`))
}

func pod(images ...string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - image: " + strings.Join(images, "\n  - image: ") + "\n"
}

func TestImagesMoveToTheRegistry(t *testing.T) {
	g := NewWithT(t)
	for image, want := range map[string][2]string{
		"nginx":                         {"nginx", "library/nginx"},
		"bitnami/nginx:1":               {"nginx:1", "bitnami/nginx:1"},
		"gcr.io/p/app@sha256:ab":        {"app@sha256:ab", "p/app@sha256:ab"},
		"gcr.io/a/b/c":                  {"b/c", "a/b/c"},
		"localhost:5000/app":            {"app", "app"},
		"mirror.example.com/m/kept/app": {"kept/app", "kept/app"},
	} {
		for i, preserve := range []bool{false, true} {
			built := objects(g, pod(image), manifest.Options{Images: manifest.Images{Registry: "mirror.example.com/m", PreservePath: preserve}})
			g.Expect(at(g, built[0], "spec", "containers", 0, "image")).To(MatchYAML("mirror.example.com/m/"+want[i]), image)
		}
	}
}

func TestTwoImagesThatWouldBecomeOneAreRefused(t *testing.T) {
	g := NewWithT(t)
	options := manifest.Options{Images: manifest.Images{Registry: "m.example.com"}}
	g.Expect(texts(build(pod("quay.io/a/operator:1", "quay.io/b/operator:1"), options).Errors)).To(ContainSubstring("would both become m.example.com/operator:1"))
	g.Expect(build(pod("nginx", "docker.io/library/nginx"), options).Errors).To(BeEmpty())
}

func TestThePullSecretIsAddedToThoseThatAreThere(t *testing.T) {
	g := NewWithT(t)
	built := objects(g, `apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec: {jobTemplate: {spec: {template: {spec: {imagePullSecrets: [{name: theirs}], initContainers: [{image: init}]}}}}}
---
`+pod("app")+"  imagePullSecrets: [{name: ours}]\n", manifest.Options{Images: manifest.Images{Registry: "m.example.com", PullSecret: "ours"}})
	g.Expect(at(g, built[0], "spec", "jobTemplate", "spec", "template", "spec")).To(MatchYAML("{imagePullSecrets: [{name: theirs}, {name: ours}], initContainers: [{image: m.example.com/init}]}"))
	g.Expect(at(g, built[1], "spec", "imagePullSecrets")).To(MatchYAML("[{name: ours}]"))
}
