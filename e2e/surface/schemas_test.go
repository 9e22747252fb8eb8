package surface

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/usher-operator/usher/e2e/tools"
)

var isCRD = regexp.MustCompile(`(?m)^kind: CustomResourceDefinition$`)

// crds describes the names and fields of the CRDs in config.
func crds(t *testing.T, version tools.Version) []string {
	var sentences []string
	for file, text := range filesMatching(t, filepath.Join(version.Tree, "config"), ".yaml", isCRD) {
		var crd apiextensionsv1.CustomResourceDefinition
		NewWithT(t).Expect(yaml.Unmarshal([]byte(text), &crd)).To(Succeed(), file)
		sentences = append(sentences, fmt.Sprintf("%s holds the %s kind %s", crd.Name, crd.Spec.Scope, crd.Spec.Names.Kind))
		for _, name := range crd.Spec.Names.ShortNames {
			sentences = append(sentences, crd.Name+" has the short name "+name)
		}
		for _, served := range crd.Spec.Versions {
			if served.Served {
				sentences = append(sentences, describeSchema(crd.Name+"/"+served.Name+" ", served.Schema.OpenAPIV3Schema, nil)...)
			}
		}
	}
	return sentences
}

// chartValues describes what the chart's schema accepts, and which values have a default.
func chartValues(t *testing.T, version tools.Version) []string {
	decode := func(name string, into any) {
		text, err := os.ReadFile(filepath.Join(version.Tree, "charts", "usher", name))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(yaml.Unmarshal(text, into)).To(Succeed(), name)
	}
	var schema apiextensionsv1.JSONSchemaProps
	var defaults map[string]any
	decode("values.schema.json", &schema)
	decode("values.yaml", &defaults)
	return append(describeSchema("values ", &schema, schema.Definitions), describeKeys("values.yaml sets ", defaults)...)
}

func describeKeys(path string, tree map[string]any) []string {
	var sentences []string
	for key, value := range tree {
		inner, _ := value.(map[string]any)
		sentences = append(append(sentences, path+"."+key), describeKeys(path+"."+key, inner)...)
	}
	return sentences
}

// describeSchema describes the value at a path, and everything inside it.
func describeSchema(path string, schema *apiextensionsv1.JSONSchemaProps, definitions apiextensionsv1.JSONSchemaDefinitions) []string {
	if schema.Ref != nil {
		schema = new(definitions[strings.TrimPrefix(*schema.Ref, "#/definitions/")])
	}
	var sentences []string
	if schema.Type != "" {
		sentences = append(sentences, path+" has the type "+schema.Type)
	}
	if schema.XIntOrString {
		sentences = append(sentences, path+" is an integer or a string")
	}
	if schema.XPreserveUnknownFields != nil && *schema.XPreserveUnknownFields {
		sentences = append(sentences, path+" keeps unknown fields")
	}
	for _, value := range schema.Enum {
		sentences = append(sentences, path+" may be "+string(value.Raw))
	}
	for name, property := range schema.Properties {
		at := path + "." + name
		sentences = append(append(sentences, at+" exists"), describeSchema(at, &property, definitions)...)
		if !slices.Contains(schema.Required, name) {
			sentences = append(sentences, at+" may be left out")
		}
	}
	if items := schema.Items; items != nil && items.Schema != nil {
		sentences = append(sentences, describeSchema(path+"[]", items.Schema, definitions)...)
	}
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		sentences = append(sentences, describeSchema(path+".*", values.Schema, definitions)...)
	}
	return sentences
}
