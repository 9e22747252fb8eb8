package surface

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/tools/go/packages"

	"github.com/usher-operator/usher/e2e/tools"
)

// printer is the function through which every command prints JSON. Its last argument is the value.
const printer = "printJSON"

// jsonOutput describes the types of the values that the commands print as JSON.
// Running the commands would not do, because some fields appear only for rare input or only against a cluster.
func jsonOutput(t *testing.T, version tools.Version) []string {
	var folders, sentences []string
	for file := range filesMatching(t, version.Tree, ".go", regexp.MustCompile(`\b`+printer+`\(`)) {
		folders = append(folders, filepath.Dir(file))
	}
	NewWithT(t).Expect(folders).NotTo(BeEmpty(), "nothing in %s calls %s: if it was renamed, teach this test both names", version.Tree, printer)
	d := jsonDescriber{t: t, tree: version.Tree}
	for _, pkg := range loadPackages(t, version.Tree, packages.NeedSyntax|packages.NeedTypesInfo, folders...) {
		for expression := range pkg.TypesInfo.Types {
			if call, isCall := expression.(*ast.CallExpr); isCall && types.ExprString(call.Fun) == printer {
				sentences = append(sentences, d.value("", pkg.TypesInfo.TypeOf(call.Args[len(call.Args)-1]))...)
			}
		}
	}
	return sentences
}

type jsonDescriber struct {
	t    *testing.T
	tree string
}

// value describes what encoding/json makes of a type that stands at a path.
func (d jsonDescriber) value(path string, goType types.Type) []string {
	switch shape := goType.Underlying().(type) {
	case *types.Pointer:
		return d.value(path, shape.Elem())
	case *types.Slice:
		return d.value(path+"[]", shape.Elem())
	case *types.Map:
		return d.value(path+".*", shape.Elem())
	case *types.Struct:
		return d.fields(path, shape)
	case *types.Basic:
		switch {
		case shape.Info()&types.IsBoolean != 0:
			return []string{path + " is a boolean"}
		case shape.Info()&types.IsNumeric != 0:
			return []string{path + " is a number"}
		}
		return append(d.constants(path, goType), path+" is a string")
	}
	return []string{path + " is any value"}
}

func (d jsonDescriber) fields(path string, fields *types.Struct) []string {
	var sentences []string
	for i := range fields.NumFields() {
		field := fields.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(fields.Tag(i)).Get("json"), ",")
		switch {
		case field.Embedded() && name == "":
			sentences = append(sentences, d.value(path, field.Type())...)
		case field.Exported() && name != "-":
			at := path + "." + cmp.Or(name, field.Name())
			sentences = append(sentences, d.value(at, field.Type())...)
			if !strings.Contains(options, "omit") {
				sentences = append(sentences, at+" is always present")
			}
		}
	}
	return sentences
}

// constants lists the exported constants of a named type, such as the verdicts.
func (d jsonDescriber) constants(path string, goType types.Type) []string {
	named, isNamed := types.Unalias(goType).(*types.Named)
	if !isNamed {
		return nil
	}
	var sentences []string
	// A package that was only imported may lack the names that its importer does not use, so it is loaded by itself.
	scope := loadPackages(d.t, d.tree, 0, named.Obj().Pkg().Path())[0].Types.Scope()
	for _, name := range scope.Names() {
		if constant, isConstant := scope.Lookup(name).(*types.Const); isConstant && constant.Type().String() == named.String() {
			sentences = append(sentences, fmt.Sprintf("%s may be %s", path, constant.Val().ExactString()))
		}
	}
	return sentences
}
