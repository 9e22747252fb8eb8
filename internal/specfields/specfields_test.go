package specfields_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/usher-operator/usher/internal/specfields"
)

type Named struct {
	Name string `json:"name,omitempty"`
}

type freeForm struct{ Raw []byte }

func (f freeForm) MarshalJSON() ([]byte, error) { return f.Raw, nil }

type spec struct {
	Named    `json:",inline"`
	Optional *Named          `json:"optional"`
	Items    []Named         `json:"items"`
	Volumes  []corev1.Volume `json:"volumes"`
	Options  freeForm        `json:"options"`
}

func TestOwnStructsAreEnteredAndOtherValuesAreOneField(t *testing.T) {
	var found []string
	for _, f := range specfields.Of[spec]() {
		found = append(found, f.Path.String()+" "+f.Declaration)
	}
	NewWithT(t).Expect(found).To(HaveExactElements(
		"spec.name Named.Name", "spec.optional.name Named.Name", "spec.items[*].name Named.Name", "spec.volumes spec.Volumes", "spec.options spec.Options",
	))
}

func TestAFieldHasNoValueUntilItIsSet(t *testing.T) {
	g := NewWithT(t)
	for _, f := range specfields.Of[spec]()[:3] {
		var s spec
		g.Expect(f.Values(&s)).To(BeEmpty(), f.Path.String())
		f.Reach(&s).SetString("a")
		g.Expect(f.Values(&s)).To(HaveExactElements("a"), f.Path.String())
	}
}

func TestAFieldInAListHasAValueForEachItemThatSetsIt(t *testing.T) {
	inList := specfields.Of[spec]()[2]
	NewWithT(t).Expect(inList.Values(&spec{Items: []Named{{"a"}, {}, {"b"}}})).To(HaveExactElements("a", "b"))
}
