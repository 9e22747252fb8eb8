package main

import (
	"bytes"
	"errors"
	"io"
	"os"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/deepcopy"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/controller-tools/pkg/rbac"
	"sigs.k8s.io/controller-tools/pkg/webhook"
)

// marked is what controller-gen makes of the markers in some folders.
type marked struct {
	crds       []*apiextensionsv1.CustomResourceDefinition
	rules      []rbacv1.PolicyRule
	mutating   []admissionv1.MutatingWebhook
	validating []admissionv1.ValidatingWebhook
}

// readMarkers runs controller-gen's generators on those of the folders that exist.
// It writes the deepcopy functions into their packages, and returns the manifests.
func readMarkers(folders ...string) (*marked, error) {
	var roots []string
	for _, folder := range folders {
		if _, err := os.Stat(folder); err == nil {
			roots = append(roots, "./"+folder+"/...")
		}
	}
	var generators genall.Generators
	for _, generator := range []genall.Generator{deepcopy.Generator{}, crd.Generator{}, rbac.Generator{RoleName: "usher"}, webhook.Generator{}} {
		generators = append(generators, &generator)
	}
	gen, err := generators.ForRoots(roots...)
	if err != nil {
		return nil, err
	}
	dropBorrowedDescriptions(gen.Roots)
	var manifests manifestStream
	gen.OutputRules.Default = &manifests
	if failed := gen.Run(); failed {
		return nil, errors.New("controller-gen reported the errors above")
	}
	return decodeMarked(&manifests)
}

// manifestStream gathers every manifest in one YAML stream.
type manifestStream struct{ bytes.Buffer }

func (s *manifestStream) Open(pkg *loader.Package, path string) (io.WriteCloser, error) {
	if pkg != nil {
		return genall.OutputArtifacts{}.Open(pkg, path)
	}
	return s, nil
}

func (*manifestStream) Close() error { return nil }

func decodeMarked(stream io.Reader) (*marked, error) {
	var found marked
	decoder := yaml.NewYAMLToJSONDecoder(stream)
	for {
		var obj unstructured.Unstructured
		if err := decoder.Decode(&obj.Object); errors.Is(err, io.EOF) {
			return &found, nil
		} else if err != nil {
			return nil, err
		}
		if err := found.add(&obj); err != nil {
			return nil, err
		}
	}
}

func (m *marked) add(obj *unstructured.Unstructured) error {
	convert := func(into any) error { return runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, into) }
	var err error
	switch obj.GetKind() {
	case "CustomResourceDefinition":
		var definition apiextensionsv1.CustomResourceDefinition
		err = convert(&definition)
		// This annotation would hold the version of this program, which differs from one checkout to the next.
		delete(definition.Annotations, "controller-gen.kubebuilder.io/version")
		m.crds = append(m.crds, &definition)
	case "ClusterRole":
		var role rbacv1.ClusterRole
		err = convert(&role)
		m.rules = role.Rules
	case "MutatingWebhookConfiguration":
		var configuration admissionv1.MutatingWebhookConfiguration
		err = convert(&configuration)
		m.mutating = configuration.Webhooks
	case "ValidatingWebhookConfiguration":
		var configuration admissionv1.ValidatingWebhookConfiguration
		err = convert(&configuration)
		m.validating = configuration.Webhooks
	case "Role":
		err = errors.New("an rbac marker names a namespace: leave it out, since usher manifests decides where rights apply")
	}
	return err
}
