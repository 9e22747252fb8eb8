package addon

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation/field"

	addonv1 "github.com/usher-operator/usher/api/addon/v1alpha1"
	"github.com/usher-operator/usher/internal/platform"
	"github.com/usher-operator/usher/internal/specfields"
	"github.com/usher-operator/usher/internal/specfields/fieldtest"
	"github.com/usher-operator/usher/webhooks"
)

// An Addon needs no table that classifies its fields, because every one of them is reviewed.
func TestChangingAnyFieldIsReviewed(t *testing.T) {
	for _, f := range specfields.Of[addonv1.AddonSpec]() {
		var old addonv1.Addon
		f.Reach(&old.Spec) // Both objects get the blocks around the field, so that only the field differs.
		obj := old.DeepCopy()
		fieldtest.Change(&obj.Spec, f)
		NewWithT(t).Expect(rules{}.Access(&old, obj)).To(HaveExactElements(HaveField("Attributes.Verb", "impersonate")), f.Path.String())
	}
}

func TestEveryValidateTagIsEnforced(t *testing.T) {
	fieldtest.ExpectTagsEnforced(t, func(edit func(*addonv1.AddonSpec)) field.ErrorList {
		var obj addonv1.Addon
		var report webhooks.Report
		edit(&obj.Spec)
		rules{}.Admit(&obj, platform.Facts{}, &report)
		return report.Errors
	})
}
