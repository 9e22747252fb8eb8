package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/usher-operator/usher/config"
)

// load reads the manifests among the embedded files that match patterns.
func load(patterns []string) (Bundle, error) {
	var objects Bundle
	for _, pattern := range patterns {
		names, err := fs.Glob(config.Files, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if path.Base(name) == "kustomization.yaml" || name == scopesFile {
				continue
			}
			text, err := config.Files.ReadFile(name)
			if err != nil {
				return nil, err
			}
			found, err := Parse(text)
			if err != nil {
				return nil, fmt.Errorf("reading config/%s: %w", name, err)
			}
			objects = append(objects, found...)
		}
	}
	return objects, nil
}

// Parse reads a YAML stream.
func Parse(text []byte) (Bundle, error) {
	var objects Bundle
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var obj *unstructured.Unstructured
		switch err := decoder.Decode(&obj); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case obj != nil:
			objects = append(objects, obj)
		}
	}
}

func as[T any](obj *unstructured.Unstructured) (*T, error) {
	typed := new(T)
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, typed, true)
}

func from(typed any) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	delete(fields, "status")
	return &unstructured.Unstructured{Object: fields}, err
}

// edit changes obj through its Go type.
func edit[T any](obj *unstructured.Unstructured, change func(*T)) error {
	typed, err := as[T](obj)
	if err != nil {
		return err
	}
	change(typed)
	changed, err := from(typed)
	*obj = *changed
	return err
}
