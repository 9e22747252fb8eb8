package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// schemaOf returns nil for a kind that is not Usher's.
func schemaOf(g Gomega, apiVersion, kind string) *spec.Schema {
	group, version, _ := strings.Cut(apiVersion, "/")
	text, err := os.ReadFile(filepath.Join("../../schemas", group, strings.ToLower(kind)+"_"+version+".json"))
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	g.Expect(err).NotTo(HaveOccurred())
	var schema spec.Schema
	g.Expect(json.Unmarshal(text, &schema)).To(Succeed())
	return &schema
}

func TestSchemasAcceptTheExamplesAndFlagAnUnknownField(t *testing.T) {
	g := NewWithT(t)
	files, err := filepath.Glob("../../examples/*/*.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	var checked int
	for _, file := range files {
		text, err := os.ReadFile(file)
		g.Expect(err).NotTo(HaveOccurred())
		if strings.HasPrefix(string(text), "# invalid") {
			continue
		}
		for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(string(text))); ; {
			var obj unstructured.Unstructured
			err := decoder.Decode(&obj.Object)
			if errors.Is(err, io.EOF) {
				break
			}
			g.Expect(err).NotTo(HaveOccurred(), file)
			if schema := schemaOf(g, obj.GetAPIVersion(), obj.GetKind()); schema != nil {
				g.Expect(validate.AgainstSchema(schema, obj.Object, strfmt.Default)).To(Succeed(), file)
				g.Expect(unstructured.SetNestedField(obj.Object, "x", "spec", "misspelt")).To(Succeed())
				g.Expect(validate.AgainstSchema(schema, obj.Object, strfmt.Default)).To(MatchError(ContainSubstring("misspelt")), file)
				checked++
			}
		}
	}
	g.Expect(checked).To(BeNumerically(">", 0))
}

func TestOnlyBorrowedTypesLoseTheirDescriptions(t *testing.T) {
	g := NewWithT(t)
	resources := schemaOf(g, "jaegertracing.io/v1", "Jaeger").Properties["spec"].Properties["resources"]
	g.Expect(resources.Description).NotTo(BeEmpty())
	g.Expect(resources.Properties).To(HaveKeyWithValue("limits", HaveField("SchemaProps.Description", BeEmpty())))
}
