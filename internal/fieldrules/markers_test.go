package fieldrules_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// markerOfRule names the kubebuilder marker that puts the same limit in the CRD's schema.
var markerOfRule = map[string]string{"min": "Minimum", "max": "Maximum", "oneof": "Enum"}

// The API server applies a marker and admission applies a tag, so a field with both must give them one meaning.
func TestValidateTagsAgreeWithKubebuilderMarkers(t *testing.T) {
	tagged := 0
	for _, files := range apiPackages(t) {
		typeComments := map[string]string{}
		var members []*ast.Field
		for _, file := range files {
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.GenDecl:
					if node.Tok == token.TYPE {
						typeComments[node.Specs[0].(*ast.TypeSpec).Name.Name] = node.Doc.Text()
					}
				case *ast.Field:
					if node.Tag != nil && strings.Contains(node.Tag.Value, `validate:"`) {
						members = append(members, node)
					}
				}
			}
		}
		for _, member := range members {
			tagged++
			expectAgreement(t, member, member.Doc.Text()+typeComments[typeName(member.Type)])
		}
	}
	NewWithT(t).Expect(tagged).NotTo(BeZero())
}

func expectAgreement(t *testing.T, member *ast.Field, comments string) {
	t.Helper()
	tag := reflect.StructTag(strings.Trim(member.Tag.Value, "`")).Get("validate")
	for rule := range strings.SplitSeq(tag, ",") {
		name, param, _ := strings.Cut(rule, "=")
		_, rest, marked := strings.Cut(comments, "+kubebuilder:validation:"+markerOfRule[name]+"=")
		value, _, _ := strings.Cut(rest, "\n")
		if marked && strings.NewReplacer(";", " ", `"`, "").Replace(value) != param {
			t.Errorf("the field %s has the rule %s but the marker %s=%s: make them agree", member.Names[0], rule, markerOfRule[name], value)
		}
	}
}

func typeName(expression ast.Expr) string {
	switch typ := expression.(type) {
	case *ast.StarExpr:
		return typeName(typ.X)
	case *ast.Ident:
		return typ.Name
	}
	return ""
}

// apiPackages parses the files below api, by folder.
func apiPackages(t *testing.T) map[string][]*ast.File {
	t.Helper()
	packages := map[string][]*ast.File{}
	NewWithT(t).Expect(filepath.WalkDir("../../api", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		packages[filepath.Dir(path)] = append(packages[filepath.Dir(path)], file)
		return err
	})).To(Succeed())
	return packages
}
