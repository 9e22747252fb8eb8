package main

import (
	"encoding/json"
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/loader"
)

// maxCRDBytes keeps a CRD small enough for client-side kubectl apply. That stores a copy of the whole object
// in an annotation, and an object's annotations may take 256 KiB in all.
const maxCRDBytes = 200_000

func checkSize(definition *apiextensionsv1.CustomResourceDefinition) error {
	encoded, err := json.Marshal(definition)
	if err != nil {
		return err
	}
	if len(encoded) > maxCRDBytes {
		return fmt.Errorf("%s takes %d bytes, and the budget for kubectl apply is %d: make a large embedded type schemaless",
			definition.Name, len(encoded), maxCRDBytes)
	}
	return nil
}

// dropBorrowedDescriptions leaves out of the CRDs the descriptions of the types that they borrow from k8s.io/api.
// Those would be most of a CRD's size, and kubectl explain shows them under Kubernetes' own kinds.
func dropBorrowedDescriptions(roots []*loader.Package) {
	seen := map[*loader.Package]bool{}
	var visit func(*loader.Package)
	visit = func(pkg *loader.Package) {
		if seen[pkg] {
			return
		}
		seen[pkg] = true
		if strings.HasPrefix(pkg.PkgPath, "k8s.io/api/") {
			crd.KnownPackages[pkg.PkgPath] = withoutComments(crd.KnownPackages[pkg.PkgPath])
		}
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
	}
	for _, root := range roots {
		visit(root)
	}
}

func withoutComments(load crd.PackageOverride) crd.PackageOverride {
	if load == nil {
		load = (*crd.Parser).AddPackage
	}
	return func(parser *crd.Parser, pkg *loader.Package) {
		load(parser, pkg)
		for ident, info := range parser.Types {
			if ident.Package != pkg {
				continue
			}
			info.Doc = ""
			for i := range info.Fields {
				info.Fields[i].Doc = ""
			}
		}
	}
}
