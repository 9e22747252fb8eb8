package offline

import (
	"context"
	"fmt"
	"io/fs"
	"path"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

// crd is one version of a CustomResourceDefinition, compiled as the API server compiles it.
type crd struct {
	namespaced bool
	structure  *structuralschema.Structural
	values     validation.SchemaValidator
	// rules is nil for a schema without CEL.
	rules *cel.Validator
}

func loadCRD(manifests fs.FS, word string, gvk schema.GroupVersionKind) (*crd, error) {
	names, err := fs.Glob(manifests, path.Join("kinds", word, gvk.Group+"_*.yaml"))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		text, err := fs.ReadFile(manifests, name)
		if err != nil {
			return nil, err
		}
		var definition apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &definition); err != nil {
			return nil, fmt.Errorf("reading %s: %w", name, err)
		}
		for _, version := range definition.Spec.Versions {
			if definition.Spec.Names.Kind == gvk.Kind && version.Name == gvk.Version {
				return compileCRD(version.Schema.OpenAPIV3Schema, definition.Spec.Scope)
			}
		}
	}
	return nil, fmt.Errorf("this build has no CRD for %s", gvk)
}

func compileCRD(external *apiextensionsv1.JSONSchemaProps, scope apiextensionsv1.ResourceScope) (*crd, error) {
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &internal, nil); err != nil {
		return nil, err
	}
	structure, err := structuralschema.NewStructural(&internal)
	if err != nil {
		return nil, err
	}
	values, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return nil, err
	}
	return &crd{
		namespaced: scope == apiextensionsv1.NamespaceScoped,
		structure:  structure,
		values:     values,
		rules:      cel.NewValidator(structure, true, celconfig.PerCallLimit),
	}, nil
}

// coerce drops unknown fields and nulls, and fills in the schema's defaults. It
// returns the paths of the unknown fields.
func (c *crd) coerce(object map[string]any) []string {
	unknown := pruning.PruneWithOptions(object, c.structure, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	defaulting.PruneNonNullableNullsWithoutDefaults(object, c.structure)
	defaulting.Default(object, c.structure)
	return unknown
}

// validate checks values, embedded objects, list keys and CEL rules.
func (c *crd) validate(ctx context.Context, object map[string]any) field.ErrorList {
	errs := validation.ValidateCustomResource(nil, object, c.values)
	errs = append(errs, objectmeta.Validate(ctx, nil, object, c.structure, false)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, c.structure, object)...)
	if c.rules == nil || blocksRules(errs) {
		return errs
	}
	broken, _ := c.rules.Validate(ctx, nil, c.structure, object, nil, celconfig.RuntimeCELCostBudget)
	return append(errs, broken...)
}

// blocksRules reports whether the API server would skip CEL, whose rules assume the schema's types and bounds.
func blocksRules(errs field.ErrorList) bool {
	for _, err := range errs {
		switch err.Type {
		case field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid:
			return true
		default:
		}
	}
	return false
}
