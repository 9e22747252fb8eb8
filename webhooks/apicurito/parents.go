package apicurito

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/usher-operator/usher/api/apicurito/v1alpha1"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/podspec"
	"github.com/usher-operator/usher/webhooks"
)

// mostParents is the Gateway API's limit.
const mostParents = 32

// admitParents refuses what the HTTPRoute's own schema would refuse later.
func admitParents(parents []v1alpha1.ParentRef, report *webhooks.Report) {
	list := exposePath.Child("parentRefs")
	if len(parents) > mostParents {
		report.Add(field.TooMany(list, len(parents), mostParents))
		return
	}
	for i, parent := range parents {
		path := list.Index(i)
		report.Add(podspec.ValidateParentRef(parent.Name, parent.Namespace, parent.SectionName, parent.Port, path)...)
		if parent.Group != "" && len(validation.IsDNS1123Subdomain(parent.Group)) > 0 {
			report.Invalid(path.Child("group"), parent.Group, "must be an API group with no version, such as %s", platform.HTTPRoute.Group)
		}
		if parent.Kind != "" && len(validation.IsDNS1035Label(strings.ToLower(parent.Kind))) > 0 {
			report.Invalid(path.Child("kind"), parent.Kind, "must be a kind, such as Gateway")
		}
		if slices.ContainsFunc(parents[:i], func(earlier v1alpha1.ParentRef) bool { return overlap(earlier, parent) }) {
			report.Invalid(path.Child("name"), parent.Name, "is listed twice: remove one entry, or give each its own sectionName")
		}
	}
}

func overlap(a, b v1alpha1.ParentRef) bool {
	object := func(ref v1alpha1.ParentRef) [4]string {
		return [4]string{cmp.Or(ref.Group, platform.HTTPRoute.Group), cmp.Or(ref.Kind, "Gateway"), ref.Namespace, ref.Name}
	}
	return object(a) == object(b) && (a.SectionName == b.SectionName || a.SectionName == "" || b.SectionName == "")
}
