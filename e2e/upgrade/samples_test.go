package upgrade

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	jaegerv1 "github.com/usher-operator/usher/api/jaeger/v1"
	"github.com/usher-operator/usher/e2e/tools"
)

var platforms = []string{"kubernetes", "openshift"}

// These paths are in the release's tree.
var (
	samplePatterns = []string{
		"examples/*/*.yaml",
		"controllers/jaeger/testdata/corpus/accept/*.yaml",
		// The monitors that the Collector examples discover.
		"controllers/collector/testdata/monitors.yaml",
	}
	addonRepository = "examples/addon/repository"
	// On OpenShift, the release refuses this example, because the OAuth proxy cannot stand behind its HTTPRoute.
	notForOpenShift = "examples/jaeger/gateway-and-agents.yaml"
)

// needs holds the Secrets and namespaces without which some samples cannot become Ready.
const needs = "testdata/needs.yaml"

// versions returns the last release and the checkout, and builds them if need be.
func versions(t *testing.T) (release, checkout tools.Version) {
	t.Helper()
	release, err := tools.Release(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	checkout, err = tools.Checkout(t.Context())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return release, checkout
}

// sampleFiles lists the files of the release's examples and corpus that can run on a platform.
func sampleFiles(t *testing.T, release tools.Version, platform string) []string {
	t.Helper()
	var files []string
	for _, pattern := range samplePatterns {
		found, err := filepath.Glob(filepath.Join(release.Tree, pattern))
		NewWithT(t).Expect(found, err).NotTo(BeEmpty(), "the release has no %s", pattern)
		files = append(files, found...)
	}
	return slices.DeleteFunc(files, func(file string) bool {
		if platform == "openshift" {
			return file == filepath.Join(release.Tree, notForOpenShift)
		}
		return bytes.HasPrefix(read(t, file), []byte("# platform: openshift"))
	})
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(file)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return content
}

// newObjects returns the objects of a file, in a form that can be created. A Jaeger that was exported from another
// cluster loses its UID and resourceVersion, and the label that would make Usher leave it to another operator.
func newObjects(t *testing.T, file string) []*unstructured.Unstructured {
	t.Helper()
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(read(t, file))); ; {
		obj := &unstructured.Unstructured{}
		err := decoder.Decode(obj)
		if errors.Is(err, io.EOF) {
			return objects
		}
		NewWithT(t).Expect(err).NotTo(HaveOccurred(), file)
		obj.SetUID("")
		obj.SetResourceVersion("")
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", jaegerv1.OperatedByLabel)
		objects = append(objects, obj)
	}
}
