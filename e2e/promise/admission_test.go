package promise

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/e2e/harness"
	"github.com/usher-operator/usher/e2e/operator"
)

const corpus = "../../controllers/jaeger/testdata/corpus"

func files(t *testing.T, pattern string) []string {
	t.Helper()
	found, _ := filepath.Glob(pattern)
	NewWithT(t).Expect(found).NotTo(BeEmpty(), pattern)
	return found
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// parse reads an object, and drops the fields that an export from another cluster has but a new object may not have.
func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	NewWithT(t).Expect(yaml.Unmarshal([]byte(text), obj)).To(Succeed())
	obj.SetResourceVersion("")
	obj.SetUID("")
	obj.SetLabels(nil)
	if obj.GetNamespace() == "" {
		obj.SetNamespace(metav1.NamespaceDefault)
	}
	return obj
}

func makeCorpusNamespaces(t *testing.T, env *harness.Env) {
	t.Helper()
	for _, file := range files(t, corpus+"/*/*.yaml") {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: parse(t, read(t, file)).GetNamespace()}}
		NewWithT(t).Expect(client.IgnoreAlreadyExists(env.Client.Create(t.Context(), namespace))).To(Succeed())
	}
}

func TestTheAPIServerAndTheOfflineCommandsAgree(t *testing.T) {
	t.Parallel()
	env := harness.New(t, harness.Options{NoControllers: true, Usher: operator.Options{Kinds: "jaeger"}})
	makeCorpusNamespaces(t, env)

	// agree checks that the offline verdict and the API server's are the same, and returns the API server's refusal, if any.
	agree := func(t *testing.T, text string) error {
		t.Helper()
		g, obj := NewWithT(t), parse(t, text)
		verdict, _ := judge(t, "kubernetes", toYAML(obj))
		err := env.Client.Create(t.Context(), obj, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))
		g.Expect(err == nil).To(Equal(len(verdict.Errors) == 0), "%s\nthe server: %v\noffline: %v", text, err, verdict.Errors)
		if err == nil {
			g.Expect(obj.Object["spec"]).To(Equal(parse(t, string(verdict.Object)).Object["spec"]), text)
		}
		return err
	}
	t.Run("on the corpus", func(t *testing.T) {
		for _, file := range files(t, corpus+"/accept/*.yaml") {
			NewWithT(t).Expect(agree(t, read(t, file))).To(Succeed(), file)
		}
		for _, file := range files(t, corpus+"/reject/*.yaml") {
			text := read(t, file)
			first, _, _ := strings.Cut(text, "\n")
			NewWithT(t).Expect(agree(t, text)).To(MatchError(MatchRegexp(strings.TrimPrefix(first, "# expect: "))), file)
		}
	})
	t.Run("on generated specs", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			_ = agree(t, sampleFor(seed).jaeger())
		}
	})
	t.Run("that B over A renders as B", func(t *testing.T) { applyOverEachOther(t, env) })
}

// applyOverEachOther applies one manifest after another to the same object, so that the object collects every stored default.
func applyOverEachOther(t *testing.T, env *harness.Env) {
	var manifests []string
	for _, file := range files(t, corpus+"/accept/*.yaml") {
		manifests = append(manifests, read(t, file))
	}
	for seed := range 20 {
		manifests = append(manifests, sampleFor(seed).jaeger())
	}
	ns := env.Namespace(t)
	for _, text := range manifests {
		obj := parse(t, text)
		obj.Object["metadata"] = map[string]any{"name": "same", "namespace": ns.Name}
		dropNulls(obj.Object)
		verdict, fresh := judge(t, "kubernetes", toYAML(obj))
		if len(verdict.Errors) > 0 {
			continue
		}
		g := NewWithT(t)
		g.Expect(env.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("promise"), client.ForceOwnership)).To(Succeed(), text)
		_, over := judge(t, "kubernetes", toYAML(obj))
		g.Expect(toYAML(over)).To(Equal(toYAML(fresh)), text)
	}
}

// dropNulls removes nulls, as the API server does on a create. A server-side apply would refuse a null in any typed field.
func dropNulls(tree map[string]any) {
	for key, value := range tree {
		if inner, isMap := value.(map[string]any); isMap {
			dropNulls(inner)
		} else if value == nil {
			delete(tree, key)
		}
	}
}
