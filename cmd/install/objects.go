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
		if len(names) == 0 {
			return nil, fmt.Errorf("this build of Usher has no config/%s: run make generate and build it again", pattern)
		}
		for _, name := range names {
			if !IsManifest(name) {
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

// IsManifest reports whether a YAML file of config.Files holds objects to install.
func IsManifest(name string) bool {
	return path.Base(name) != "kustomization.yaml" && name != ScopesFile
}

// Parse reads the objects in a YAML stream, and skips its empty documents.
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

// as converts obj to its Go type. It fails on a field that the type lacks, which would otherwise be lost.
func as[T any](obj *unstructured.Unstructured) (*T, error) {
	typed := new(T)
	return typed, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, typed, true)
}

// from converts a typed object back, without the empty status that its type adds.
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
