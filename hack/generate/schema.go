package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
)

// writeSchemas writes a JSON Schema for each version, at the path that kubeconform and CRD catalogues use.
func writeSchemas(definition *apiextensionsv1.CustomResourceDefinition) error {
	group, kind := definition.Spec.Group, definition.Spec.Names.Kind
	for _, version := range definition.Spec.Versions {
		schema := version.Schema.OpenAPIV3Schema.DeepCopy()
		crd.EditSchema(schema, closeObjects{})
		schema.Schema = "http://json-schema.org/draft-04/schema#"
		schema.Properties["apiVersion"] = constant(group + "/" + version.Name)
		schema.Properties["kind"] = constant(kind)
		text, err := json.MarshalIndent(schema, "", " ")
		if err != nil {
			return err
		}
		name := fmt.Sprintf("%s_%s.json", strings.ToLower(kind), version.Name)
		if err := writeFile(filepath.Join("schemas", group, name), append(text, '\n')); err != nil {
			return err
		}
	}
	return nil
}

func constant(value string) apiextensionsv1.JSONSchemaProps {
	return apiextensionsv1.JSONSchemaProps{Type: "string", Enum: []apiextensionsv1.JSON{{Raw: fmt.Appendf(nil, "%q", value)}}}
}

// closeObjects makes an editor flag the unknown fields that kubectl would refuse.
type closeObjects struct{}

func (v closeObjects) Visit(schema *apiextensionsv1.JSONSchemaProps) crd.SchemaVisitor {
	if schema != nil && len(schema.Properties) > 0 && schema.XPreserveUnknownFields == nil {
		schema.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: false}
	}
	return v
}
