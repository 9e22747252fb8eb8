package jaeger

import (
	"encoding/json"
	"strings"
	"sync"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/cmd/offline"
	"github.com/usher-operator/usher/config"
	"github.com/usher-operator/usher/controllers"
	"github.com/usher-operator/usher/internal/platform"
)

// Parts of a spec, which cases lay over each other.
const (
	search    = `{strategy: production, storage: {type: elasticsearch, options: {es.server-urls: "http://search:9200"}}}`
	aliases   = `{storage: {options: {es.use-aliases: true}}}`
	cassandra = `{storage: {type: cassandra, options: {cassandra.servers: ring}}}`
	kafka     = `{strategy: streaming, storage: {options: {kafka.producer.brokers: "bus:9092", kafka.consumer.brokers: "bus:9092"}}}`
	login     = `{storage: {secretName: login}}`
)

var checkers = map[string]func() *offline.Checker{"kubernetes": checkerFor("kubernetes"), "openshift": checkerFor("openshift")}

func checkerFor(name string) func() *offline.Checker {
	return sync.OnceValue(func() *offline.Checker {
		facts, _ := platform.Named(name)
		return offline.New([]controllers.Kind{Kind()}, config.Files, facts, "default")
	})
}

// manifest is a Jaeger called a, whose spec is the parts merged as patches.
func manifest(t *testing.T, parts ...string) string {
	t.Helper()
	object := []byte(`{"apiVersion":"jaegertracing.io/v1","kind":"Jaeger","metadata":{"name":"a","namespace":"default"}}`)
	for _, part := range parts {
		patch, err := yaml.YAMLToJSON([]byte("spec: " + part))
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), part)
		object, err = jsonpatch.MergePatch(object, patch)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
	}
	return string(object)
}

// secret is a further document: the Secret called login.
func secret(data map[string]string) string {
	text, _ := json.Marshal(data)
	return "\n---\n" + `{"apiVersion":"v1","kind":"Secret","metadata":{"name":"login"},"stringData":` + string(text) + "}"
}

type rendered struct {
	t       *testing.T
	errors  []offline.Finding
	objects []*unstructured.Unstructured
}

func tryRender(t *testing.T, manifests string) rendered {
	t.Helper()
	g, checker := NewWithT(t), checkers["kubernetes"]()
	if strings.HasPrefix(manifests, "# platform: openshift") {
		checker = checkers["openshift"]()
	}
	results, err := checker.Check(t.Context(), []offline.Input{offline.Text("jaeger.yaml", []byte(manifests))})
	g.Expect(err).NotTo(HaveOccurred())
	r := rendered{t: t}
	g.Expect(checker.Render(t.Context(), results, func(child *unstructured.Unstructured) error {
		r.objects = append(r.objects, child)
		return nil
	})).To(Succeed())
	r.errors = results[0].Errors
	return r
}

func mustRender(t *testing.T, manifests string) rendered {
	t.Helper()
	r := tryRender(t, manifests)
	NewWithT(t).Expect(r.errors).To(BeEmpty())
	return r
}

// text is the YAML of the objects of the given kinds, or of all.
func (r rendered) text(kinds ...string) string {
	var text strings.Builder
	for _, object := range r.objects {
		if len(kinds) == 0 || strings.Contains(" "+strings.Join(kinds, " ")+" ", " "+object.GetKind()+" ") {
			document, _ := yaml.Marshal(object)
			text.WriteString("---\n" + string(document))
		}
	}
	return text.String()
}

func (r rendered) names() []string {
	var names []string
	for _, object := range r.objects {
		names = append(names, object.GetKind()+"/"+object.GetName())
	}
	return names
}

func (r rendered) object(name string) map[string]any {
	r.t.Helper()
	for _, object := range r.objects {
		if object.GetKind()+"/"+object.GetName() == name {
			return object.Object
		}
	}
	r.t.Fatalf("no %s among %v", name, r.names())
	return nil
}

func at(tree map[string]any, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(tree, strings.Split(path, ".")...)
	return value
}

func (r rendered) pod(name string) corev1.PodTemplateSpec {
	r.t.Helper()
	path := "spec.template"
	if strings.HasPrefix(name, "CronJob/") {
		path = "spec.jobTemplate.spec.template"
	}
	var pod corev1.PodTemplateSpec
	template, _ := at(r.object(name), path).(map[string]any)
	NewWithT(r.t).Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(template, &pod)).To(Succeed())
	return pod
}

// config is a component's v2 configuration, from wherever it is kept.
func (r rendered) config(component string) map[string]any {
	r.t.Helper()
	var tree map[string]any
	for _, object := range r.objects {
		for _, field := range []string{"data", "stringData"} {
			if text, found, _ := unstructured.NestedString(object.Object, field, component+".yaml"); found {
				NewWithT(r.t).Expect(yaml.Unmarshal([]byte(text), &tree)).To(Succeed())
			}
		}
	}
	NewWithT(r.t).Expect(tree).NotTo(BeEmpty(), component)
	return tree
}

func variable(name, value string) corev1.EnvVar {
	return corev1.EnvVar{Name: name, Value: value}
}
