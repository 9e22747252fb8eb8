package offline

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/internal/suggest"
	"github.com/usher-operator/usher/webhooks"
)

// checkType refuses a document that it would be wrong to skip as another kind: one that has no kind, or whose
// apiVersion and kind are nearly those of one of Usher's resources.
func (c *Checker) checkType(obj *unstructured.Unstructured, inFolder bool, report *webhooks.Report) {
	apiVersion, kind := obj.GetAPIVersion(), obj.GetKind()
	if meant := c.nearest(apiVersion, kind); meant != nil {
		expect(report, "apiVersion", apiVersion, meant.gvk.GroupVersion().String())
		expect(report, "kind", kind, meant.gvk.Kind)
		return
	}
	if kind != "" && apiVersion != "" && len(validation.IsDNS1035Label(strings.ToLower(kind))) > 0 {
		report.Invalid(field.NewPath("kind"), kind, "no cluster serves this: a kind has only ASCII letters and digits")
	}
	// A folder may hold YAML that is no manifest, such as a chart's values.
	if kind == "" && (!inFolder || obj.Object["metadata"] != nil) {
		report.Required(field.NewPath("kind"), "every manifest needs apiVersion and kind, spelt in this way and not indented")
	}
}

func expect(report *webhooks.Report, name, got, want string) {
	switch got {
	case want:
	case "":
		report.Required(field.NewPath(name), "add %s: %s", name, want)
	default:
		report.Invalid(field.NewPath(name), got, "no cluster serves this: did you mean %q?", want)
	}
}

// nearest returns the resource that a misspelt apiVersion or kind probably means, or nil. It prefers a resource of the
// same group, because two groups may have a kind of the same name.
func (c *Checker) nearest(apiVersion, kind string) *api {
	group, _, _ := strings.Cut(strings.ToLower(apiVersion), "/")
	var sameKind *api
	for _, served := range c.apis {
		if group == served.gvk.Group && near(kind, served.gvk.Kind) {
			return served
		}
		if sameKind == nil && strings.EqualFold(kind, served.gvk.Kind) && nearGroup(group, served.gvk.Group) {
			sameKind = served
		}
	}
	return sameKind
}

func near(word, known string) bool {
	_, ok := suggest.Closest(word, []string{known})
	return ok
}

// nearGroup reports whether group is probably meant to be known. That covers a typing mistake, a missing group, and
// another arrangement of the project's name, such as io.jaegertracing.
func nearGroup(group, known string) bool {
	labels := strings.Split(known, ".")
	project := labels[max(0, len(labels)-2)]
	return !strings.Contains(group, ".") || strings.Contains(group, project) || near(group, known)
}
